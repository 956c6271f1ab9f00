import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  egrep: () => import("./grep.js"),
  fgrep: () => import("./grep.js"),
  grep: () => import("./grep.js"),
  rg: () => import("./rg.js"),
  zgrep: () => import("./grep.js"),
};
