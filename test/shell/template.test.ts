import fc from "fast-check";
import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";

const fragments = [
  "'",
  '"',
  "\\",
  "`",
  "$",
  "$(touch bad)",
  "`touch bad`",
  "; touch bad;",
  "\n",
  "\r\n",
  "\nEOF\n",
  "\t",
  " ",
  "*",
  "~",
  "{a,b}",
  "}",
  ")",
  "#",
  "&",
  "é",
  "😀",
  "a",
  "-n",
];
const value = fc.array(fc.constantFrom(...fragments), { maxLength: 6 }).map((parts) => parts.join(""));

test.each([
  ["unquoted", (sh, v) => sh.$`printf '%s|' ${v}`],
  ["in double quotes", (sh, v) => sh.$`printf %s "${v}|"`],
  ["in single quotes", (sh, v) => sh.$`printf %s '${v}|'`],
  ["in $'…'", (sh, v) => sh.$`printf %s $'${v}\x7c'`],
  ["in a default", (sh, v) => sh.$`printf %s "\${unset:-${v}}|"`],
  ["in a replacement", (sh, v) => sh.$`x=a; printf %s "\${x/a/${v}}|"`],
  ["in a substitution", (sh, v) => sh.$`printf %s "$(printf '%s|' ${v})"`],
  ["in backquotes", (sh, v) => sh.$`printf %s "\`printf '%s|' "${v}"\`"`],
  ["in a function that runs later", (sh, v) => sh.$`f() { printf '%s|' "${v}"; }`.then(() => sh.run("f"))],
  ["as a key", (sh, v) => sh.$`declare -A m=(); m[${`${v}|`}]=1; printf %s "\${!m[@]}"`],
  ["beside a comment", (sh, v) => sh.$`printf '%s|' ${v} # ${v}`],
  [
    "in a here-document",
    (sh, v) => sh.$`
      head -c -1 <<EOF
      ${v}|
      EOF`,
  ],
  [
    "in a quoted here-document",
    (sh, v) => sh.$`
      head -c -3 <<-'EOF'
      ${v}|$x
      EOF`,
  ],
])("a value is data %s", async (_, run) => {
  const sh = new Shell();
  await fc.assert(
    fc.asyncProperty(value, async (text) => {
      expect((await run(sh, text)).output).toBe(`${text}|`);
    }),
    { seed: 7, numRuns: 150 },
  );
  expect(sh.fs.readdirSync("/home/user")).toEqual([]);
});

test("an array gives several words, and backslashes reach the shell", async () => {
  expect((await new Shell().$`printf '<%s>\n' ${["a b", 2]} ${[]} "$${5}" | sed 's/\(a\)/\1\1/'`).stdout).toBe(
    "<aa b>\n<2>\n<$5>\n",
  );
});

test("it can be taken off its shell", async () => {
  const { $ } = new Shell();
  expect((await $`echo ${1}`).stdout).toBe("1\n");
});

test("arithmetic takes only whole numbers", async () => {
  const sh = new Shell();
  expect((await sh.$`for ((i = ${1}; i < ${"3"}; i++)); do echo $((i * ${-2})); done`).stdout).toBe("-2\n-4\n");
  await expect(sh.$`echo $((${"PATH=0"}))`).rejects.toThrow("whole number");
  await expect(sh.$`echo ${undefined}`).rejects.toThrow("not undefined");
});
