// What is remembered for speed must never show in a result.
import { expect, test } from "vitest";
import { run, scripts } from "../support/run.js";

test("a script gives the same whether it is new or cached, in the first shell or the fortieth", async () => {
  const script = "f() { echo $LINENO; }\nfor i in 1 2 3; do eval 'f\nf'; done\ndeclare -f f | wc -l; ls";
  for (let count = 0; count < 40; count++) expect((await run(script)).output).toBe(`${"1\n".repeat(6)}4\n`);
});

scripts([
  [
    "the length of a growing string",
    "for i in {1..200}; do s+='aé🙂'; t+=ab; n=${#s}; done; m=${#t}; s=${s}x; echo $n $m ${#s}; LC_ALL=C; echo ${#s}",
    "600 400 601\n1401\n",
  ],
  [
    "bytes that join into a character at the end of a long string",
    "printf -v s %300s; echo ${#s}; s+=$'\\xc3'; echo ${#s}; s+=$'\\xa9'; echo ${#s}",
    "300\n301\n301\n",
  ],
  [
    "the same in awk",
    `awk 'BEGIN { while (length(s) < 1000) s = s "é🙂x"; print length(s), length(s s) }'`,
    "1002 2004\n",
  ],
  [
    "sed replaces the first match of each line",
    "printf 'aXa\\n\\nba a\\nc\\naa' > f; sed 's/\\(a\\)/<\\1$1>/' f; echo; sed 's/a/[&]/' f",
    "<a$1>Xa\n\nb<a$1> a\nc\n<a$1>a\n[a]Xa\n\nb[a] a\nc\n[a]a",
  ],
  ["a sort of more than the processor's cache holds", "seq 400000 > f; tac f | sort -k2 -k1,1n | cmp - f", ""],
  [
    "lines of a file that cross chunks, outgrow one, or lack their end",
    "{ seq 30000; printf %70000s x; printf '\\nlast'; } > f; sed -n p f | cmp - f && cut -c1- f | wc -l",
    "30002\n",
  ],
]);

scripts([
  ["jq leaves a pipe unread if its filter is faulty", "echo 1 | { jq '(' 2>/dev/null; cat; }", "1\n"],
  ["jq reads a pipe that is still being written", "{ echo 1; sleep 0.02; echo 2; } | jq -sc .", "[1,2]\n"],
  [
    "jq reads one file twice",
    "echo 1 > f; jq -c --slurpfile a f '[., $a, input_filename]' f f | uniq",
    '[1,[1],"f"]\n',
  ],
]);
