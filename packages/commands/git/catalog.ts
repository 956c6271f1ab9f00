import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  git: () => import("./git.js"),
};
