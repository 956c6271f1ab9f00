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
const LISTED_LINES = 40;
const LINE_LENGTH = 200;
const SIGN_COLORS: Record<string, string> = { "+": "32", "-": "31", d: "1" };
const LABEL_WIDTH = 9;

function pathsOf(changes: readonly Change[]): string[] {
  const listed = changes.slice(0, LISTED_PATHS).map(({ path, to }) => visible(to ? `${path} -> ${to}` : path));
  return changes.length > LISTED_PATHS ? [...listed, `and ${changes.length - LISTED_PATHS} more`] : listed;
}

/** The start of a patch, without what only git needs. */
function linesOfPatch(patch: string): string[] {
  const lines = patch
    .replace(/\n(# )?index [^\n]*(\n(# )?--- [^\n]*\n[^\n]*)?/g, "")
    .replace(/\nGIT binary patch\n.*?\n\n.*?\n\n/gs, "\nBinary files differ\n")
    .split("\n")
    .slice(0, -1);
  const listed = lines.slice(0, LISTED_LINES).map((line) => {
    const notice = line.length > LINE_LENGTH ? `… and ${line.length - LINE_LENGTH} more characters` : "";
    return visible(line.slice(0, LINE_LENGTH), "\t") + notice;
  });
  return lines.length > LISTED_LINES ? [...listed, `… and ${lines.length - LISTED_LINES} more lines`] : listed;
}

/** Each line of the model's text is indented behind the bar, so that none can pass for a label. */
export function panel(suggestion: Suggestion, outlook: Preview, hasColor: boolean): string {
  const { changes, diff, risk, doubt, refusal } = outlook;
  const paint = (color: string, text: string): string => (hasColor ? `\x1b[${color}m${text}\x1b[m` : text);
  const linesOf = (text = ""): string[] => (text === "" ? [] : visible(text, "\n\t").split("\n"));
  const raised = risk === suggestion.risk ? "" : ` (the model said ${suggestion.risk})`;
  const sections: [label: string, lines: string[]][] = [
    // The diff comes first, so that it cannot push the command off the screen.
    ["Diff", refusal === undefined ? linesOfPatch(diff).map((line) => paint(SIGN_COLORS[line[0]] ?? "", line)) : []],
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
