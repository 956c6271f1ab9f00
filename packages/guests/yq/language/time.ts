// Times, with Go's layouts and durations.
import { findTimeZone, MONTH_NAMES, WEEKDAY_NAMES } from "../../../text/index.js";
import { int, type Node, numberOf, plain, YqError } from "../node.js";
import { type Builtins, each } from "./scope.js";

interface Moment {
  ms: number;
  /** Minutes east of UTC. */
  offset: number;
  zone: string;
}

const RFC_3339 = "2006-01-02T15:04:05Z07:00";
const UNITS = new Map(Object.entries({ ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000 }));

export function momentOf({ value }: Node): Moment | undefined {
  const found = /^(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d:\d\d(?:\.\d+)?)(Z|([-+])(\d\d):(\d\d))?)?$/.exec(value);
  if (found === null) return undefined;
  const [, day, time = "00:00:00", zone = "Z", sign, hours, minutes] = found;
  const ms = Date.parse(`${day}T${time}${zone}`);
  const offset = zone === "Z" ? 0 : Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  return Number.isNaN(ms) ? undefined : { ms, offset, zone: zone === "Z" ? "UTC" : zone.replace(":", "") };
}

function requireMoment(node: Node): Moment {
  const moment = momentOf(node);
  if (moment === undefined) throw new YqError(`could not parse datetime '${node.value}'`);
  return moment;
}

function format({ ms, offset, zone }: Moment, layout: string): Node {
  const date = new Date(ms + offset * 60_000);
  const two = (value: number): string => String(value).padStart(2, "0");
  const [month, weekday] = [MONTH_NAMES[date.getUTCMonth()], WEEKDAY_NAMES[date.getUTCDay()]];
  const [day, hour, minute, second] = [
    date.getUTCDate(),
    date.getUTCHours(),
    date.getUTCMinutes(),
    date.getUTCSeconds(),
  ];
  const shift = `${offset < 0 ? "-" : "+"}${two(Math.floor(Math.abs(offset) / 60))}:${two(Math.abs(offset) % 60)}`;
  const fields: [string, string | number][] = [
    ["January", month],
    ["Jan", month?.slice(0, 3)],
    ["Monday", weekday],
    ["Mon", weekday?.slice(0, 3)],
    ["MST", zone],
    ["2006", date.getUTCFullYear()],
    ["Z07:00", offset === 0 ? "Z" : shift],
    ["-07:00", shift],
    ["-0700", shift.replace(":", "")],
    [".000", `.${String(date.getUTCMilliseconds()).padStart(3, "0")}`],
    ["01", two(date.getUTCMonth() + 1)],
    ["02", two(day)],
    ["03", two(hour % 12 || 12)],
    ["04", two(minute)],
    ["05", two(second)],
    ["06", two(date.getUTCFullYear() % 100)],
    ["15", two(hour)],
    ["_2", String(day).padStart(2)],
    ["1", date.getUTCMonth() + 1],
    ["2", day],
    ["3", hour % 12 || 12],
    ["4", minute],
    ["5", second],
    ["PM", hour < 12 ? "AM" : "PM"],
    ["pm", hour < 12 ? "am" : "pm"],
  ];
  const values = new Map(fields);
  const pattern = new RegExp([...values.keys()].join("|").replace(".", "\\."), "g");
  return plain(layout.replace(pattern, (field) => String(values.get(field))));
}

export function shiftTime(node: Node, duration: string, direction: number): Node {
  const moment = requireMoment(node);
  let total = 0;
  const rest = duration.replace(/([\d.]+)([nuµm]?s|m|h)/g, (_, amount, unit) => {
    total += Number(amount) * (UNITS.get(unit) as number);
    return "";
  });
  if (!/^[-+]?$/.test(rest) || Number.isNaN(total)) throw new YqError(`unable to parse duration [${duration}]`);
  return format({ ...moment, ms: moment.ms + total * direction * (rest === "-" ? -1 : 1) }, RFC_3339);
}

const utc = (ms: number): Node => format({ ms, offset: 0, zone: "UTC" }, RFC_3339);

export const TIME: Builtins = {
  "now/0": each(() => utc(Date.now())),
  "fromunix/0": each((node) => {
    if (!node.isNumber) throw new YqError(`from_unix only works on numbers, found ${node.tag} instead`);
    return utc(numberOf(node) * 1000);
  }),
  "tounix/0": each((node) => int(Math.floor(requireMoment(node).ms / 1000))),
  "formatdatetime/1": each((node, scope, layout) => format(requireMoment(node), scope.text(layout))),
  "tz/1": each((node, scope, name) => {
    const { ms } = requireMoment(node);
    const { offset, abbreviation } = findTimeZone(scope.text(name))(ms / 1000);
    return format({ ms, offset: offset / 60, zone: abbreviation }, RFC_3339);
  }),
};
