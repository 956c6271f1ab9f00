import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  seq: () => import("./seq.js"),
};
