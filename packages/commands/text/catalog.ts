import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  cat: () => import("./cat.js"),
  cut: () => import("./cut.js"),
  head: () => import("./head.js"),
  sort: () => import("./sort/sort.js"),
  tail: () => import("./tail/tail.js"),
  tee: () => import("./tee.js"),
  tr: () => import("./tr/tr.js"),
  uniq: () => import("./uniq.js"),
  wc: () => import("./wc.js"),
  yes: () => import("./yes.js"),
};
