import { scripts } from "../../support/run.js";

scripts([
  ["split counts lines", "seq 5 | split -l2; head x*", "==> xaa <==\n1\n2\n\n==> xab <==\n3\n4\n\n==> xac <==\n5\n"],
  [
    "split counts bytes, with chosen names",
    "printf abcde | split -b2 -d -a1 --additional-suffix=.t --verbose - p",
    "creating file 'p0.t'\ncreating file 'p1.t'\ncreating file 'p2.t'\n",
  ],
  [
    "split fits whole lines",
    "printf 'a\\nb\\nlonger\\nc\\n' | split -C5; head x*",
    "==> xaa <==\na\nb\n\n==> xab <==\nlonge\n==> xac <==\nr\nc\n",
  ],
  [
    "split makes a number of pieces",
    "seq 10 > f; split -n l/3 f; wc -l x*; split -n 2/3 f; split -n r/2/4 f",
    " 4 xaa\n 3 xab\n 3 xac\n10 total\n\n5\n6\n7\n2\n6\n10\n",
  ],
  ["split widens names", "seq 92 | split -dl1; echo x89* x9*", "x89 x9000 x9001\n"],
  [
    "split runs out of names",
    "seq 11 | split -dl1 -a1",
    { stdout: "", stderr: "split: output file suffixes exhausted\n", exitCode: 1 },
  ],
  ["split pipes to a command", "seq 3 | split -l2 --filter='echo $FILE; wc -l'", "xaa\n2\nxab\n1\n"],
  [
    "split spares its input",
    "seq 3 > xaa; split xaa",
    { stdout: "", stderr: "split: 'xaa' would overwrite input; aborting\n", exitCode: 1 },
  ],
  [
    "split takes one method",
    "split -l1 -b1",
    {
      stdout: "",
      stderr: "split: cannot split in more than one way\nTry 'split --help' for more information.\n",
      exitCode: 1,
    },
  ],
  [
    "csplit divides at matches",
    "printf 'a\\n-\\nb\\n-\\nc' | csplit - /-/ '{*}'; head xx*",
    "2\n4\n3\n==> xx00 <==\na\n\n==> xx01 <==\n-\nb\n\n==> xx02 <==\n-\nc",
  ],
  [
    "csplit takes offsets, skips and line numbers",
    "seq 9 | csplit -s -f p -b %d.t - %2% /4/+1 8; head p*",
    "==> p0.t <==\n2\n3\n4\n\n==> p1.t <==\n5\n6\n7\n\n==> p2.t <==\n8\n9\n",
  ],
  [
    "csplit drops matches and empty pieces",
    "printf -- '-\\na\\n-\\nb\\n' | csplit -z --suppress-matched - /-/ '{*}'; head xx*",
    "2\n2\n==> xx00 <==\na\n\n==> xx01 <==\nb\n",
  ],
  [
    "csplit removes its pieces after an error",
    "seq 3 | csplit - 2 /x/; echo xx*; seq 3 | csplit -sk - 9; echo xx*",
    {
      stdout: "2\n4\nxx*\nxx00\n",
      stderr: "csplit: ‘/x/’: match not found\ncsplit: ‘9’: line number out of range\n",
      exitCode: 0,
    },
  ],
]);
