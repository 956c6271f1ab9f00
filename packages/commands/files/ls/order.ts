import { compareDates, type Stats } from "../../../system/index.js";
import { compareText, displayWidth } from "../../../text/index.js";
import { versionOrder } from "../shared/versions.js";
import type { Settings } from "./settings.js";

export interface Item {
  name: string;
  path: string;
  stats: Stats;
  /** Whether `stats` only tells the type, because the link could not be followed. */
  isUnknown?: boolean;
  /** What a symbolic link leads to, if anything. */
  target?: Stats;
}

type Comparison = (left: Item, right: Item) => number;

function extension({ name }: Item): string {
  return name.includes(".") ? name.slice(name.lastIndexOf(".")) : "";
}

function comparison({ sort, time }: Settings): Comparison | undefined {
  if (sort === "size") return (left, right) => right.stats.size - left.stats.size;
  if (sort === "time") return (left, right) => compareDates(right.stats[time], left.stats[time]);
  if (sort === "version") return versionOrder();
  if (sort === "extension") return (left, right) => compareText(extension(left), extension(right));
  return sort === "width" ? (left, right) => displayWidth(left.name) - displayWidth(right.name) : undefined;
}

export function sortItems(items: Item[], settings: Settings): Item[] {
  if (settings.sort === "none") return items;
  const compare = comparison(settings);
  items.sort((left, right) => compare?.(left, right) || compareText(left.name, right.name));
  if (settings.flags.reverse) items.reverse();
  if (!settings.flags.groupDirectoriesFirst) return items;
  const rank = ({ stats, target }: Item): number => Number(!(target ?? stats).isDirectory());
  return items.sort((left, right) => rank(left) - rank(right));
}
