// The expected results are those of gawk 5.2.
import { scripts } from "../../support/run.js";

scripts([
  [
    "an escape that means nothing in a regex",
    String.raw`echo d | awk '/\d\d?/'`,
    {
      stdout: "d\n",
      stderr: "awk: cmd. line:1: warning: regexp escape sequence `\\d' is not a known regexp operator\n",
      exitCode: 0,
    },
  ],
  [
    "--posix hides the extensions",
    `awk --posix 'BEGIN { switch = "a"; print switch ~ /A/; gensub(1, 2, 3) }'`,
    { stdout: "0\n", stderr: "awk: cmd. line:1: fatal: function `gensub' not defined\n", exitCode: 2 },
  ],
  [
    "a syntax error",
    "awk 'BEGIN { print 1 +* 2 }'",
    {
      stdout: "",
      stderr: "awk: cmd. line:1: BEGIN { print 1 +* 2 }\nawk: cmd. line:1:                  ^ syntax error\n",
      exitCode: 1,
    },
  ],
  [
    "an unfinished program",
    "awk 'BEGIN { print 1'",
    {
      stdout: "",
      stderr:
        "awk: cmd. line:1: BEGIN { print 1\nawk: cmd. line:1:                ^ unexpected newline or end of string\n",
      exitCode: 1,
    },
  ],
  [
    "an unterminated string",
    `awk 'BEGIN { print "a }'`,
    {
      stdout: "",
      stderr: 'awk: cmd. line:1: BEGIN { print "a }\nawk: cmd. line:1:               ^ unterminated string\n',
      exitCode: 1,
    },
  ],
  [
    "a bad regex",
    "awk '/(/'",
    { stdout: "", stderr: "awk: cmd. line:1: error: Unmatched ( or \\(: /(/\n", exitCode: 1 },
  ],
  [
    "a bad dynamic regex",
    `awk 'BEGIN { r = "("; print "a" ~ r }'`,
    { stdout: "", stderr: "awk: cmd. line:1: fatal: invalid regexp: Unmatched ( or \\(: /(/\n", exitCode: 2 },
  ],
  [
    "division by zero names the line and the record",
    `echo 0 | awk '{ print "before" }
{ print 1 / $1 }'`,
    {
      stdout: "before\n",
      stderr: "awk: cmd. line:2: (FILENAME=- FNR=1) fatal: division by zero attempted\n",
      exitCode: 2,
    },
  ],
  [
    "a scalar used as an array",
    "awk 'BEGIN { x = 1; x[1] = 2 }'",
    { stdout: "", stderr: "awk: cmd. line:1: fatal: attempt to use scalar `x' as an array\n", exitCode: 2 },
  ],
  [
    "an array used as a scalar",
    "awk 'BEGIN { x[1] = 2; print x }'",
    { stdout: "", stderr: "awk: cmd. line:1: fatal: attempt to use array `x' in a scalar context\n", exitCode: 2 },
  ],
  [
    "a negative field",
    "awk 'BEGIN { print $-1 }'",
    { stdout: "", stderr: "awk: cmd. line:1: fatal: attempt to access field -1\n", exitCode: 2 },
  ],
  [
    "too few arguments for printf",
    `awk 'BEGIN { printf "%s %s", 1 }'`,
    {
      stdout: "",
      stderr:
        "awk: cmd. line:1: fatal: not enough arguments to satisfy format string\n\t`%s %s'\n\t    ^ ran out for this one\n",
      exitCode: 2,
    },
  ],
  [
    "an unknown function",
    "awk 'BEGIN { f() }'",
    { stdout: "", stderr: "awk: cmd. line:1: fatal: function `f' not defined\n", exitCode: 2 },
  ],
  [
    "a missing input",
    "awk 1 nope",
    { stdout: "", stderr: "awk: fatal: cannot open file `nope' for reading: No such file or directory\n", exitCode: 2 },
  ],
  [
    "a directory as input",
    "echo a > f; awk 1 /tmp f",
    { stdout: "a\n", stderr: "awk: warning: command line argument `/tmp' is a directory: skipped\n", exitCode: 0 },
  ],
  [
    "a missing program file",
    "awk -f nope",
    {
      stdout: "",
      stderr: "awk: fatal: cannot open source file `nope' for reading: No such file or directory\n",
      exitCode: 2,
    },
  ],
  [
    "an output that cannot be opened",
    `awk 'BEGIN { print > "/no/x" }'`,
    {
      stdout: "",
      stderr: "awk: cmd. line:1: fatal: cannot redirect to `/no/x': No such file or directory\n",
      exitCode: 2,
    },
  ],
  [
    "next in BEGIN",
    "awk 'BEGIN { next }'",
    { stdout: "", stderr: "awk: cmd. line:1: error: `next' used in BEGIN action\n", exitCode: 1 },
  ],
  [
    "the sandbox",
    `awk --sandbox 'BEGIN { system("echo") }'`,
    { stdout: "", stderr: "awk: cmd. line:1: fatal: 'system' function not allowed in sandbox mode\n", exitCode: 2 },
  ],
  [
    "a failed edit in place leaves the file",
    String.raw`printf '1\n0\n' > f; awk -i inplace '{ print 2 / $1 }' f; cat f`,
    {
      stdout: "1\n0\n",
      stderr: "awk: cmd. line:1: (FILENAME=f FNR=2) fatal: division by zero attempted\n",
      exitCode: 0,
    },
  ],
]);
