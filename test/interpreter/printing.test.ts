import fc from "fast-check";
import { expect, test } from "vitest";
import { COMPILER } from "../../packages/interpreter/execute/compile.js";
import { lacksHereDocument, parseDefinition } from "../../packages/interpreter/syntax/definition.js";
import { exportedFunctionText } from "../../packages/interpreter/syntax/print.js";
import { Shell } from "../../packages/shell/index.js";
import { definitions, meaning } from "../fuzz/syntax.js";
import { scripts } from "../support/run.js";

scripts([
  [
    "a here-document before a pipe",
    "f() { cat <<E | tr a b\naaa\nE\necho 1; echo 2; }; declare -f f",
    "f () \n{ \n    cat <<E |\naaa\nE\n  tr a b\n    echo 1;\n    echo 2\n}\n",
  ],
  [
    "a here-document before && and ||",
    "f() { cat <<E && echo y\na\nE\ncat <<F || echo n\nb\nF\n}; declare -f f",
    "f () \n{ \n    cat <<E && \na\nE\n echo y\n    cat <<F || \nb\nF\n echo n\n}\n",
  ],
  [
    "a here-document before &",
    "f() { cat <<E & wait\na\nE\n}; declare -f f",
    "f () \n{ \n    cat <<E &\na\nE\n  wait\n}\n",
  ],
  [
    "a here-document in a condition",
    "f() { if cat <<E; then :; fi\na\nE\n}; declare -f f",
    "f () \n{ \n    if cat <<E\na\nE\n then\n        :;\n    fi\n}\n",
  ],
  [
    "a here-document in a substitution",
    "f() { x=$(cat <<E | tr a b\naaa\nE\n); }; declare -f f",
    "f () \n{ \n    x=$(cat <<E |\naaa\nE\n  tr a b)\n}\n",
  ],
  [
    "joined lines and tabs in a here-document",
    "f() { cat <<-E\n\ta\\\n\tb\\\\\n\tE\n}; declare -f f; f",
    "f () \n{ \n    cat <<-E\na\tb\\\\\nE\n\n}\na\tb\\\n",
  ],
  [
    "a delimiter with a quote",
    "f() { cat <<\"it's\"\n$a\nit's\n}; declare -f f",
    "f () \n{ \n    cat <<'it'\\''s'\n$a\nit's\n\n}\n",
  ],
  [
    "substitutions keep their lines",
    'f() { cat <(a;b\nc) >( (a) ) $( ) "$(if a;then b;fi)" `a;b`; }; declare -f f',
    'f () \n{ \n    cat <(a; b\nc) >( ( a )) $() "$(if a; then\n    b;\nfi)" `a;b`\n}\n',
  ],
  [
    "time comes before !",
    "f() { ! time a; ! ! b; c <>f; }; declare -f f",
    "f () \n{ \n    time ! a;\n    b;\n    c 0<> f\n}\n",
  ],
  ["an exported function has its here-document", "f() { cat <<E | tr a b\naaa\nE\n}; export -f f; bash -c f", "bbb\n"],
]);

test("a printed function parses to the same meaning", () => {
  const property = fc.property(definitions, (text) => {
    const body = parseDefinition(text.replace(/^(f\(\)|function f)/, "()"), COMPILER);
    fc.pre(body !== undefined);
    const printed = exportedFunctionText(body);
    const reread = parseDefinition(printed, COMPILER);
    expect(reread && meaning(reread.node), printed).toEqual(meaning(body.node));
    expect(lacksHereDocument(printed)).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a function does the same in a fork", async () => {
  const call = async (shell) => (await shell.run("f 1; echo $?; wait; cat o")).stdout;
  // A coprocess would wait for input that never comes.
  const ending = definitions.filter((text) => !text.includes("coproc"));
  const property = fc.asyncProperty(ending, async (text) => {
    const shell = new Shell();
    await shell.run(text);
    const fork = shell.fork();
    expect(await call(fork)).toBe(await call(shell));
  });
  await fc.assert(property, { seed: 2, numRuns: 200 });
});
