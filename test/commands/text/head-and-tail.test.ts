import { scripts } from "../../support/run.js";

scripts([
  ["cat numbers lines across files", "printf 'a\\nb' > f; cat -n f f", "     1\ta\n     2\tba\n     3\tb"],
  ["cat shows bytes that are not text", "printf 'é\\t\\1\\n\\n\\n\\nx\\r\\n' | cat -As", "M-CM-)^I^A$\n$\nx^M$\n"],
  [
    "head titles several files and goes on after a bad one",
    "echo a > f; head -n1 f nope f",
    {
      stdout: "==> f <==\na\n\n==> f <==\na\n",
      stderr: "head: cannot open 'nope' for reading: No such file or directory\n",
      exitCode: 1,
    },
  ],
  ["head drops the last lines or bytes", "seq 5 | head -n -3; seq 5 | head -c -3", "1\n2\n1\n2\n3\n4"],
  ["head leaves the rest of a file to the next reader", "seq 3 > f; { head -n1 > /dev/null; cat; } < f", "2\n3\n"],
  ["tail counts an unterminated last line", "printf 'a\\nb\\nc' > f; tail -n2 f; cat f | tail -n2", "b\ncb\nc"],
  [
    "tail finds the end of a long file and a long pipe",
    "seq 100000 > f; tail -n 30000 f | head -n1; cat f | tail -n 30000 | head -n1; cat f | tail -c 70000 | wc -c",
    "70001\n70001\n70000\n",
  ],
  [
    "tail starts at a line or a byte",
    "seq 3 | tail -n +2; seq 3 | tail -c +5; seq 3 | tail -n +0",
    "2\n3\n3\n1\n2\n3\n",
  ],
  ["tail takes the old forms", "seq 5 > f; tail -2 f; tail +5 f; tail -2c f", "4\n5\n5\n5\n"],
  [
    "tail refuses an old form before two files",
    "tail -2 a b",
    { stdout: "", stderr: "tail: option used in invalid context -- 2\n", exitCode: 1 },
  ],
  [
    "tail refuses a bad count",
    "tail -n x",
    { stdout: "", stderr: "tail: invalid number of lines: ‘x’\n", exitCode: 1 },
  ],
  [
    "tail titles files",
    "echo a > f; tail f nope - < f",
    {
      stdout: "==> f <==\na\n\n==> standard input <==\na\n",
      stderr: "tail: cannot open 'nope' for reading: No such file or directory\n",
      exitCode: 1,
    },
  ],
  [
    "tail -f prints what is added, until a process ends",
    "echo a > f; { sleep 0.05; echo b >> f; } & tail -f -s 0.01 --pid=$! f",
    "a\nb\n",
  ],
  [
    "tail -F moves to a new file of the same name",
    "echo a > f; echo b > g; { sleep 0.1; mv g f; sleep 0.1; } & tail -F -s 0.01 --pid=$! f 2> /dev/null",
    "a\nb\n",
  ],
  ["tail -f ends when its reader does", "seq 3 > f; tail -f f | head -n1", "1\n"],
  ["tail -f ends with a pipe on stdin", "seq 3 | tail -f -n1", "3\n"],
  [
    "tail -f gives up without files",
    "tail -f nope",
    {
      stdout: "",
      stderr: "tail: cannot open 'nope' for reading: No such file or directory\ntail: no files remaining\n",
      exitCode: 1,
    },
  ],
  ["tac reverses lines", "printf 'a\\nb\\nc' | tac", "cb\na\n"],
  ["tac takes a separator before each record", "printf ',a,b,c' | tac -b -s ,", ",c,b,a"],
  ["tac takes a pattern", "printf 'a1b22c3' | tac -r -s '[0-9]'; printf abc | tac -r -s .", "c32b2a1cba"],
]);
