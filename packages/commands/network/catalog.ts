import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  curl: () => import("./curl/curl.js"),
  nc: () => import("./nc.js"),
  wget: () => import("./wget/wget.js"),
};
