// Compiling and linking. A step reads nothing but its private tree, so its result can be kept by its inputs' hash.
import { createHash } from "node:crypto";
import { encode } from "../../text/bytes.js";
import { MemoryFile, TreeDirectory } from "../wasi/index.js";
import { RecentValues } from "../wasm/recent.js";
import type { Target, Unit } from "./plan.js";
import { BuildError, type Toolchain, WORK } from "./toolchain.js";

/** An archive or an executable. */
export interface Product {
  key: string;
  bytes: Uint8Array;
}

const products = new RecentValues<Uint8Array>(512, 64 * 2 ** 20);

class Step {
  private readonly work = new TreeDirectory();
  private readonly hash = createHash("sha256");

  constructor(private readonly toolchain: Toolchain) {
    this.hash.update(toolchain.library.id);
  }

  /** Adds an input, and gives the path at which the tool finds it. `key` stands for its bytes. */
  file(name: string, bytes: Uint8Array, key?: string): string {
    this.work.add(name, new MemoryFile(bytes));
    this.hash.update(`\0${name} ${bytes.length}\0`).update(key ?? bytes);
    return `${WORK}/${name}`;
  }

  /** Adds archives, by import path, and gives the option that makes them and the standard library importable. */
  importing(archives: [string, Product][]): string {
    const lines = archives.map(
      ([path, { key, bytes }], index) => `packagefile ${path}=${this.file(`${index}.a`, bytes, key)}\n`,
    );
    return `-importcfg=${this.file("importcfg", encode(this.toolchain.library.importConfig + lines.join("")))}`;
  }

  run(tool: string, args: string[]): Product {
    const key = this.hash.update(JSON.stringify([tool, args])).digest("hex");
    const bytes = products.get(key, () => {
      const output = new MemoryFile(undefined, (size) => this.toolchain.kernel.charge(size));
      this.toolchain.capture(tool, ["-o", `${WORK}/output`, ...args], this.work.add("output", output));
      return { value: output.content(), size: output.content().buffer.byteLength };
    });
    return { key, bytes };
  }
}

function compileUnit(toolchain: Toolchain, unit: Unit, built: Map<string, Product>): Product {
  const step = new Step(toolchain);
  const add = (name: string, base64: string): string => step.file(name, Buffer.from(base64, "base64"));
  const assets = Object.entries(unit.assets).map(([name, content], index) => [name, add(`${index}.asset`, content)]);
  const embedding = JSON.stringify({ Patterns: unit.embeds, Files: Object.fromEntries(assets) });
  return step.run("compile", [
    `-p=${unit.importPath}`,
    `-lang=${unit.language ?? ""}`,
    "-complete",
    "-pack",
    "-nolocalimports",
    step.importing([...new Set(unit.imports)].map((path) => [path, built.get(path) as Product])),
    `-embedcfg=${step.file("embedcfg", encode(embedding))}`,
    ...unit.sources.map((source, index) => add(`${index}.go`, source)),
  ]);
}

function headed<Result>(importPath: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    if (error instanceof BuildError) error.message = `# ${importPath}\n${error.message}`;
    throw error;
  }
}

/** Compiles a target, and links it if it is a program. Throws a BuildError. */
export function build(toolchain: Toolchain, target: Target, definitions: string[]): Product | undefined {
  if (target.error !== undefined) throw new BuildError(`${target.error}\n`);
  const built = new Map<string, Product>();
  for (const unit of target.units) {
    const name = unit.importPath === "main" ? target.importPath : unit.importPath;
    const archive = headed(name, () => compileUnit(toolchain, unit, built));
    built.set(unit.importPath, archive);
  }
  if (target.executable === undefined) return undefined;
  const { key, bytes } = built.get("main") as Product;
  const step = new Step(toolchain);
  const options = ["-s", "-w", step.importing([...built]), ...definitions.map((definition) => `-X=${definition}`)];
  return headed(target.importPath, () => step.run("link", [...options, step.file("main.a", bytes, key)]));
}
