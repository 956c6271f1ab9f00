// Time zones, from a value of TZ alone: the host's zone is never consulted.
import { memoize } from "../cache.js";
import { civilFromSeconds, daysFromCivil, daysInMonth, modulo, SECONDS_PER_DAY, weekdayOf } from "./calendar.js";
import { namedZone } from "./named-zone.js";

export interface ZoneState {
  /** Seconds east of UTC. */
  readonly offset: number;
  readonly abbreviation: string;
}

/** What holds in a zone at a number of seconds since the epoch. */
export type TimeZone = (seconds: number) => ZoneState;

const NAME = "([A-Za-z]{3,}|<[-+A-Za-z0-9]{3,}>)";
const CLOCK = "([-+]?\\d+(?::\\d+){0,2})";
const RULE = `,(J?\\d+|M\\d+\\.\\d\\.\\d)(?:/${CLOCK})?`;
const POSIX_ZONE = new RegExp(`^${NAME}${CLOCK}(?:${NAME}${CLOCK}?(?:${RULE}${RULE})?)?`);

function fixedZone(offset: number, abbreviation: string): TimeZone {
  const state = { offset, abbreviation };
  return () => state;
}

const UTC = fixedZone(0, "UTC");

const lookUpZone = memoize((value): TimeZone => {
  const name = value.replace(/^:?(?:\/usr\/share\/zoneinfo\/)?/, "");
  if (/^(?:Etc\/)?(?:UTC|UCT|Universal|Zulu)$|^$|^\/etc\/localtime$/.test(name)) return UTC;
  return posixZone(name) ?? namedZone(name) ?? fixedZone(0, /^[A-Za-z]{3,}/.exec(name)?.[0] ?? "");
}, 64);

/** A POSIX rule or a name from the IANA database. As in glibc, anything else is UTC under another name. */
export function findTimeZone(value: string): TimeZone {
  return value === "UTC" || value === "" ? UTC : lookUpZone(value);
}

function clockSeconds(clock: string, mostHours: number): number {
  const [hours, minutes = 0, seconds = 0] = clock.split(":").map((part) => Math.abs(Number(part)));
  const total = Math.min(hours, mostHours) * 3600 + Math.min(minutes, 59) * 60 + Math.min(seconds, 59);
  return clock[0] === "-" ? -total : total;
}

function posixZone(value: string): TimeZone | undefined {
  const match = POSIX_ZONE.exec(value);
  if (!match) return undefined;
  const [, name, west, summerName, summerWest, start = "M3.2.0", startAt = "2", end = "M11.1.0", endAt = "2"] = match;
  const state = (label: string, offset: number): ZoneState => ({ offset, abbreviation: label.replace(/[<>]/g, "") });
  const standard = state(name, 0 - clockSeconds(west, 24));
  if (!summerName) return () => standard;
  const summer = state(summerName, summerWest ? 0 - clockSeconds(summerWest, 24) : standard.offset + 3600);
  return (seconds) => {
    const { year } = civilFromSeconds(seconds);
    const from = ruleDay(start, year) * SECONDS_PER_DAY + clockSeconds(startAt, 167) - standard.offset;
    const to = ruleDay(end, year) * SECONDS_PER_DAY + clockSeconds(endAt, 167) - summer.offset;
    const inSummer = from <= to ? seconds >= from && seconds < to : seconds >= from || seconds < to;
    return inSummer ? summer : standard;
  };
}

/** `Jn` counts days without 29 February, `n` with it, and `Mm.w.d` is a weekday of a month, week 5 being the last. */
function ruleDay(rule: string, year: number): number {
  if (rule[0] === "J") {
    const day = Number(rule.slice(1));
    return day < 60 ? daysFromCivil(year, 1, day) : daysFromCivil(year, 3, day - 59);
  }
  if (rule[0] !== "M") return daysFromCivil(year, 1, Number(rule) + 1);
  const [month, week, weekday] = rule.slice(1).split(".").map(Number);
  const first = daysFromCivil(year, month, 1);
  const later = modulo(weekday - weekdayOf(first), 7) + 7 * (week - 1);
  return first + (later < daysInMonth(year, month) ? later : later - 7);
}

/** The moments at which a zone's clocks show `wallSeconds`: none in a gap, two when clocks go back, earliest first. */
export function momentsAt(zone: TimeZone, wallSeconds: number): number[] {
  const offsets = new Set([zone(wallSeconds - SECONDS_PER_DAY).offset, zone(wallSeconds + SECONDS_PER_DAY).offset]);
  return [...offsets]
    .map((offset) => wallSeconds - offset)
    .filter((moment) => moment + zone(moment).offset === wallSeconds);
}
