// PHP's package is under the GPL, so it is only ever fetched by the user. None of its JavaScript is kept or run.
import { PROGRAM_FILE } from "../home.js";
import { fetchPackage, type PinnedPackage } from "../install/npm.js";
import type { Workshop } from "../runtime.js";

const PACKAGE: PinnedPackage = {
  specifier: "@php-wasm/node-8-4@3.1.54",
  integrity: "sha512-I0CKNOqxq2MfW+GDiKnKRMdVKZlYqtkHtmnAHbdMDBoE72DO73m/79z7CI0HNzVcQsHfCkbXj2XxS3/yEztjkA==",
  megabytes: 23,
  files: { [PROGRAM_FILE]: "asyncify/8_4_25/php_8_4.wasm", LICENSE: "LICENSE" },
};

export async function build(workshop: Workshop): Promise<string> {
  await fetchPackage(PACKAGE, workshop);
  return "8.4.25";
}
