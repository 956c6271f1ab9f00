import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { patchRuby } from "../../guests/ruby/patch.js";
import { PROGRAM_FILE } from "../home.js";
import { fetchPackage, type PinnedPackage } from "../install/npm.js";
import type { Workshop } from "../runtime.js";

const PACKAGE: PinnedPackage = {
  specifier: "@ruby/3.4-wasm-wasi@2.10.1",
  integrity: "sha512-qrzIJ/7TGSpsZpFyLJb9OXO6TYAq18XoLd11We17Sr78hWpb5IGGFgMQ9A2Y8Ww5n0k8uKA/I8/P8MJdzlJX0Q==",
  megabytes: 30,
  files: { [PROGRAM_FILE]: "dist/ruby+stdlib.wasm", LICENSE: "dist/LICENSE", NOTICE: "dist/NOTICE" },
};

export async function build(workshop: Workshop): Promise<string> {
  await fetchPackage(PACKAGE, workshop);
  const path = join(workshop.directory, PROGRAM_FILE);
  await writeFile(path, patchRuby(await readFile(path)));
  return "3.4.1";
}
