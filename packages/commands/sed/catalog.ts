import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  sed: () => import("./sed.js"),
};
