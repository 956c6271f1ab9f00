// The text of docs/commands.md, from the option tables of the programs and the builtins.
import { themes } from "../packages/commands/index.js";
import { BUILTINS } from "../packages/interpreter/builtins/index.js";
import { interpreterPrograms } from "../packages/interpreter/index.js";
import { type Catalog, type CommandSpec, Registry } from "../packages/system/index.js";
import { synopsis } from "../packages/system/kit/help.js";
import { longNames } from "../packages/system/kit/options.js";

const INTRODUCTION = `# Commands

\`npm run docs\` writes this page from the commands' option tables. An option is listed once, by its short name if it has
one. In the shell, \`NAME --help\` explains each option, and \`help NAME\` describes a builtin.
`;

const cell = (text: string): string => text.replaceAll("|", "\\|").replaceAll("\n", " ");
const code = (text: string): string => (text === "" ? "" : `\`${cell(text)}\``);

function section(title: string, columns: string[], rows: string[][]): string {
  const lines = [columns, columns.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`);
  return `## ${title}\n\n${lines.join("")}`;
}

function optionNames({ options = {}, singleDash }: CommandSpec): string {
  const names = Object.entries(options).map(([key, option]) =>
    option.short === undefined ? (singleDash ? "-" : "--") + longNames(key, option)[0] : `-${option.short[0]}`,
  );
  return names.join(" ");
}

async function programs(theme: string, catalog: Catalog): Promise<string> {
  const registry = Registry.of(catalog);
  const rows: string[][] = [];
  for (const name of registry.names()) {
    if (catalog === interpreterPrograms && BUILTINS.has(name)) continue;
    const spec = (await registry.load(name))?.spec;
    if (spec === undefined) throw new Error(`${name} has no option table`);
    rows.push([code(synopsis({ ...spec, options: undefined })), cell(spec.summary), code(optionNames(spec))]);
  }
  return section(theme[0].toUpperCase() + theme.slice(1), ["Command", "Purpose", "Options"], rows);
}

export async function commandReference(): Promise<string> {
  const catalogs = Object.entries({ ...themes, shells: interpreterPrograms });
  const sections = await Promise.all(catalogs.map(([theme, catalog]) => programs(theme, catalog)));
  const rows = [...BUILTINS.values()].map(({ name, usage, summary }) => [
    code(`${name} ${usage}`.trim()),
    cell(summary),
  ]);
  return [INTRODUCTION, ...sections, section("Builtins", ["Builtin", "Purpose"], rows)].join("\n");
}
