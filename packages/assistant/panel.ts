import type { Change } from "../shell/index.js";
import { visible } from "../terminal/index.js";
import type { Preview } from "./preview.js";
import type { Risk, Suggestion } from "./suggestion.js";

const COLORS: Record<Risk, string> = { low: "32", medium: "33", high: "1;31" };
/** The gravest come last, next to the question. */
const VERBS: Record<Change["type"], string> = {
  create: "Creates",
  attributes: "Touches",
  move: "Moves",
  write: "Changes",
  delete: "Deletes",
};
const LISTED_PATHS = 8;
const LABEL_WIDTH = 9;

function pathsOf(changes: readonly Change[]): string[] {
  const listed = changes.slice(0, LISTED_PATHS).map(({ path, to }) => visible(to ? `${path} -> ${to}` : path));
  return changes.length > LISTED_PATHS ? [...listed, `and ${changes.length - LISTED_PATHS} more`] : listed;
}

/** Each line of the model's text is indented behind the bar, so that none can pass for a label. */
export function panel(suggestion: Suggestion, { changes, risk, doubt, refusal }: Preview, hasColor: boolean): string {
  const paint = (color: string, text: string): string => (hasColor ? `\x1b[${color}m${text}\x1b[m` : text);
  const linesOf = (text = ""): string[] => (text === "" ? [] : visible(text, "\n\t").split("\n"));
  const raised = risk === suggestion.risk ? "" : ` (the model said ${suggestion.risk})`;
  const sections: [label: string, lines: string[]][] = [
    ["About", linesOf(suggestion.explanation)],
    ["Command", linesOf(suggestion.command).map((line) => paint("1", line))],
    ...Object.entries(VERBS).map(([kind, verb]): [string, string[]] => [
      verb,
      pathsOf(changes.filter(({ type }) => type === kind)),
    ]),
    ["Files", changes.length === 0 && refusal === undefined ? ["none changed in the preview"] : []],
    ["Note", linesOf(refusal === undefined ? doubt : undefined)],
    ["Risk", [paint(COLORS[risk], risk) + raised]],
    ["Refused", linesOf(refusal)],
  ];
  const bar = paint(COLORS[risk], "│");
  return sections
    .flatMap(([label, lines]) =>
      lines.map((line, at) => `${bar} ${(at === 0 ? label : "").padEnd(LABEL_WIDTH)}${line}\n`),
    )
    .join("");
}
