// Local time, by the shell's own zones.

import {
  daysFromCivil,
  findTimeZone,
  formatMoment,
  momentsAt,
  type TimeZone,
  type ZoneState,
} from "../../text/index.js";
import type { Heap } from "../wasm/heap.js";
import { newTexts } from "../wasm/interpreter.js";

const HOUR = 3600;
const DAY = 24 * HOUR;
/** From any day of summer, one of these steps leads into winter. */
const SEASONS = [90, 180, 270].map((days) => days * DAY);

export interface LocalState extends ZoneState {
  /** By how much summer time has moved the clocks. */
  summerShift: number;
}

/** Where the C library differs from `date`: it pads no year, and lacks some directives. */
const DIFFERENCES = /%(?:%|([YGC])|(F)|([Nq:]))/g;

/** The zone in force, which `time.tzset` changes. */
export interface LocalTime {
  clock: Clock;
}

export class Clock {
  private readonly zone: TimeZone;

  /** `name` is a value of TZ. */
  constructor(name: string) {
    this.zone = findTimeZone(name);
  }

  stateAt(seconds: number): LocalState {
    const state = this.zone(seconds);
    const least = (direction: number): number =>
      Math.min(...SEASONS.map((step) => this.zone(seconds + direction * step).offset));
    // A lasting change of the offset is no summer time, so the clocks must be behind both before and after.
    const standard = Math.max(least(-1), least(1));
    return { ...state, summerShift: Math.max(0, state.offset - standard) };
  }

  /** Where the clocks skip a time or show it twice, this is what held before they changed, unless `isLater`. */
  stateOfWallTime(wallSeconds: number, isLater: boolean): LocalState {
    const moment = momentsAt(this.zone, wallSeconds).at(isLater ? -1 : 0);
    return this.stateAt(moment ?? wallSeconds + (isLater ? DAY : -DAY));
  }

  /** `fields` are those of a `struct_time`. */
  format(format: string, fields: number[], zone: ZoneState): string {
    const [year, month, day, hour, minute, second, weekday, yearDay] = fields;
    const time = { year, month: month || 1, day: day || 1, hour, minute, second };
    const wallSeconds = daysFromCivil(year, time.month, time.day) * DAY + hour * HOUR + minute * 60 + second;
    const local = format.includes("s") ? this.stateOfWallTime(wallSeconds, false).offset : 0;
    const adjusted = format.replace(DIFFERENCES, (whole, padded, date, unknown) =>
      padded ? `%-${padded}` : date ? "%-Y-%m-%d" : unknown ? `%${whole}` : whole,
    );
    return formatMoment(adjusted, {
      time: { ...time, weekday: (weekday + 1) % 7, yearDay: Math.max(yearDay - 1, 0) },
      zone,
      seconds: wallSeconds - local,
      nanoseconds: 0,
    });
  }
}

/** Local time for a C library that knows only UTC. It follows the TZ of the program, whose `environ` is at `environ`. */
export class CZone {
  private readonly names = new Map<string, number>();

  constructor(
    private readonly heap: Heap,
    private readonly environ: number,
    private readonly malloc: (size: number) => number,
  ) {}

  get clock(): Clock {
    const { heap } = this;
    for (let at = heap.word(this.environ); heap.word(at) !== 0; at += 4) {
      const entry = heap.text(heap.word(at));
      if (entry.startsWith("TZ=")) return new Clock(entry.slice("TZ=".length));
    }
    return new Clock("");
  }

  /** Stores the three facts of a zone at these addresses. The name is a C string that lasts as long as the program. */
  write({ summerShift, offset, abbreviation }: LocalState, isSummerAt: number, offsetAt: number, nameAt: number): void {
    const { heap, names } = this;
    const name = names.get(abbreviation) ?? newTexts(heap, this.malloc, [abbreviation])[0];
    names.set(abbreviation, name);
    heap.setWord(isSummerAt, Number(summerShift > 0));
    heap.setWord(offsetAt, offset);
    heap.setWord(nameAt, name);
  }
}

/** The offset of summer time if it is standard time, and the reverse. `mktime` needs it for a `tm_isdst` that is wrong. */
export function otherOffset({ offset, summerShift }: LocalState): number {
  return offset + (summerShift > 0 ? -summerShift : HOUR);
}
