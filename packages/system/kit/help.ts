import type { CommandSpec } from "./command.js";
import { longNames, type Option } from "./options.js";

const HELP_COLUMN = 30;

/** The usage line, such as `head [OPTION]... [FILE]...`. */
export function synopsis({ name, options, operands }: CommandSpec): string {
  const words = [name];
  if (options !== undefined) words.push("[OPTION]...");
  if (operands !== undefined) {
    const isSpelledOut = /[ [.]/.test(operands.name);
    const one = operands.min ? operands.name : `[${operands.name}]`;
    words.push(isSpelledOut ? operands.name : one + (operands.many ? "..." : ""));
  }
  return words.join(" ");
}

/** An option as `--help` names it, such as `-n, --lines=NUM`. */
export function optionLabel(spec: CommandSpec, key: string, option: Option): string {
  const longs = longNames(key, option).map((name) => (spec.singleDash ? "-" : "--") + name);
  const names = [...[...(option.short ?? "")].map((letter) => `-${letter}`), ...longs].join(", ");
  if (option.value === undefined) return names;
  if (option.pair) return `${names} NAME ${option.value.name}`;
  const usesEquals = longs.length > 0 && !spec.singleDash;
  if ("implied" in option) return `${names}[${usesEquals ? "=" : ""}${option.value.name}]`;
  return `${names}${usesEquals ? "=" : " "}${option.value.name}`;
}

export function helpText(spec: CommandSpec): string {
  const rows = Object.entries(spec.options ?? {}).map(([key, option]) => {
    const label = `${option.short === undefined ? "      " : "  "}${optionLabel(spec, key, option)}  `;
    const head =
      label.length > HELP_COLUMN ? `${label.trimEnd()}\n${" ".repeat(HELP_COLUMN)}` : label.padEnd(HELP_COLUMN);
    return `${head}${option.help}\n`;
  });
  const sections = [
    `Usage: ${synopsis(spec)}\n${spec.summary}.\n`,
    rows.join(""),
    spec.details ? `${spec.details}\n` : "",
  ];
  return sections.filter(Boolean).join("\n");
}
