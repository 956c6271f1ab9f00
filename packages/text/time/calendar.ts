// The Gregorian calendar in plain arithmetic, which is faster than `Date`, reaches further and knows no host zone.

export const SECONDS_PER_DAY = 86_400;

export const MONTH_NAMES: readonly string[] =
  "January February March April May June July August September October November December".split(" ");
export const WEEKDAY_NAMES: readonly string[] = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

export interface CivilTime {
  year: number;
  /** From 1. */
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
  /** 0 is Sunday. */
  weekday: number;
  /** From 0. */
  yearDay: number;
}

const DAYS_PER_400_YEARS = 146_097;
/** Counting years from March puts the leap day last. This is the number of days from 1 March of year 0 to 1970. */
const EPOCH_DAY = 719_468;

export function modulo(value: number, divisor: number): number {
  return value - Math.floor(value / divisor) * divisor;
}

/** Days since 1970. A month or day out of range carries over into its neighbours. */
export function daysFromCivil(year: number, month: number, day: number): number {
  const years = year + Math.floor((month - 3) / 12);
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return years * 365 + leapDays + Math.floor((153 * modulo(month - 3, 12) + 2) / 5) + day - 1 - EPOCH_DAY;
}

export function daysInMonth(year: number, month: number): number {
  return daysFromCivil(year, month + 1, 1) - daysFromCivil(year, month, 1);
}

export function weekdayOf(days: number): number {
  return modulo(days + 4, 7);
}

/** The date and time that many seconds after the start of 1970. */
export function civilFromSeconds(seconds: number): CivilTime {
  const days = Math.floor(seconds / SECONDS_PER_DAY);
  const clock = seconds - days * SECONDS_PER_DAY;
  let year = Math.floor(((days + EPOCH_DAY) * 400) / DAYS_PER_400_YEARS) + 1;
  if (daysFromCivil(year, 3, 1) > days) year--;
  if (daysFromCivil(year, 3, 1) > days) year--;
  const monthsFromMarch = Math.floor((5 * (days - daysFromCivil(year, 3, 1)) + 2) / 153);
  if (monthsFromMarch >= 10) year++;
  const month = ((monthsFromMarch + 2) % 12) + 1;
  return {
    year,
    month,
    day: days - daysFromCivil(year, month, 0),
    hour: Math.floor(clock / 3600),
    minute: Math.floor(clock / 60) % 60,
    second: clock % 60,
    weekday: weekdayOf(days),
    yearDay: days - daysFromCivil(year, 1, 1),
  };
}

/** A week belongs to the year of its Thursday. */
export function isoWeek(time: CivilTime): { year: number; week: number } {
  const thursday = daysFromCivil(time.year, time.month, time.day) - ((time.weekday + 6) % 7) + 3;
  const { year, yearDay } = civilFromSeconds(thursday * SECONDS_PER_DAY);
  return { year, week: Math.floor(yearDay / 7) + 1 };
}
