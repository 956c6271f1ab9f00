import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  lua: () => import("./lua.js"),
};
