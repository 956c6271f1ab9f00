import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  awk: () => import("./awk.js"),
  gawk: () => import("./awk.js"),
};
