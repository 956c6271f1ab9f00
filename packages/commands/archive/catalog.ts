import type { Catalog } from "../../system/index.js";

export const catalog: Catalog = {
  gunzip: () => import("./compress/gzip.js"),
  gzip: () => import("./compress/gzip.js"),
  tar: () => import("./tar/tar.js"),
  unzip: () => import("./zip/unzip.js"),
  zcat: () => import("./compress/gzip.js"),
  zip: () => import("./zip/zip.js"),
  zipinfo: () => import("./zip/zipinfo.js"),
};
