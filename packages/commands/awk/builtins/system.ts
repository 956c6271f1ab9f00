import { daysFromCivil, findTimeZone, momentsAt, strftime } from "../../../kit/formats.js";
import type { Runtime } from "../runtime/runtime.js";
import type { BlockingBuiltins, NumberBuiltins, TextBuiltins } from "./types.js";

export const DEFAULT_TIME_FORMAT = "%a %b %e %H:%M:%S %Z %Y";
const SECONDS_PER_DAY = 86_400;
const LAST_YEAR = 2 ** 27;

function now(rt: Runtime): number {
  return Math.floor(rt.ctx.now() / 1000);
}

function localZone(rt: Runtime): string {
  return rt.lookUp("ENVIRON", "TZ") ?? rt.ctx.timeZone;
}

/** Reads "YYYY MM DD HH MM SS [DST]". A part out of range carries over into the next. */
function makeTime(spec: string, zoneName: string): number {
  const parts = /^(?:\s*[-+]?\d+(?!\d)){6,7}/
    .exec(spec)?.[0]
    .match(/[-+]?\d+/g)
    ?.map(Number);
  if (parts === undefined || parts.some((part) => Math.abs(part) >= 2 ** 31) || Math.abs(parts[0]) > LAST_YEAR)
    return -1;
  const [year, month, day, hour, minute, second, summer = -1] = parts;
  const wall = daysFromCivil(year, month, day) * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second;
  const zone = findTimeZone(zoneName);
  if (summer < 0) return momentsAt(zone, wall)[0] ?? wall - zone(wall - SECONDS_PER_DAY).offset;
  const offsets = [1, 7].map((season) => zone(daysFromCivil(year, season, 1) * SECONDS_PER_DAY).offset);
  return wall - (summer > 0 ? Math.max(...offsets) : Math.min(...offsets));
}

export const timeNumbers: NumberBuiltins = {
  systime: () => now,
  mktime(compiler, args) {
    const spec = compiler.text(args[0]);
    const universal = args[1] && compiler.test(args[1]);
    return (rt) => {
      rt.stepsLeft -= 64;
      return makeTime(spec(rt), universal?.(rt) ? "UTC" : localZone(rt));
    };
  },
};

export const timeTexts: TextBuiltins = {
  strftime(compiler, args) {
    const format = args[0] && compiler.text(args[0]);
    const seconds = args[1] ? compiler.number(args[1]) : now;
    const universal = args[2] && compiler.test(args[2]);
    return (rt) => {
      const layout = format?.(rt) ?? rt.lookUp("PROCINFO", "strftime") ?? DEFAULT_TIME_FORMAT;
      rt.stepsLeft -= 64 + layout.length;
      return strftime(layout, Math.trunc(seconds(rt)) * 1000, universal?.(rt) ? "GMT0" : localZone(rt));
    };
  },
};

export const systemCalls: BlockingBuiltins = {
  system(compiler, [arg]) {
    const command = compiler.text(arg);
    return (rt) => rt.streams.system(command(rt));
  },
  close(compiler, args) {
    const [name, end] = args.map((arg) => compiler.text(arg));
    return (rt) => rt.streams.close(name(rt), end?.(rt).toLowerCase());
  },
  fflush(compiler, [arg]) {
    const name = arg && compiler.text(arg);
    return (rt) => rt.streams.flush(name?.(rt) ?? "");
  },
};
