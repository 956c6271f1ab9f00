import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  cat: () => import("./cat.js"),
  head: () => import("./head.js"),
};
