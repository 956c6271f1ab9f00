import { expect } from "vitest";
import { scripts } from "../support/run.js";

const WARNING = expect.stringMatching(/./);

scripts([
  [
    "trimmed and quoted items join by IFS in a value",
    "set -- na nb; IFS=+; a=${@#n} b=${@@Q} c=$@ d=${@/n/m}; unset IFS; echo $a $b $c $d",
    "a+b 'na'+'nb' na nb ma mb\n",
  ],
  [
    "quoted operations join by IFS in a value",
    'a=(na nb); IFS=+; b="${a[@]^}" c="${a[@]:0}" d="${!a[@]}" e="${a[@]}"; cat <<<"${a[@]/n/m}"; unset IFS; echo $b $c $d $e',
    "ma+mb\nNa+Nb na+nb 0+1 na nb\n",
  ],
  ["an empty IFS joins @ by a space", 'set -- na nb; IFS=; a=${@#n} b=${*#n}; echo "$a|$b"', "a b|ab\n"],
  [
    "a here-document joins most of * by spaces",
    'set -- na nb; a=(x y); IFS=+; cat <<E\n$* ${*#n} ${u-$*} ${a[*]:0} ${!a[*]} | ${a[*]} ${*^} $(echo "$*")\nE',
    "na nb a b na nb x y 0 1 | x+y Na+Nb na+nb\n",
  ],
  [
    "slashes collapse after a wildcard",
    "mkdir -p x/y/z; echo x*// x*///y// x//* x//*//z; shopt -s globstar; echo **//z",
    "x/ x/y/ x//y x//y/z\nx/y/z\n",
  ],
  [
    "|& comes after the command's own redirections",
    "e() { echo e >&2; }; e 2>/dev/null |& wc -l; e >o |& wc -l; cat o; { e; } 2>o |& wc -l; cat <missing |& wc -l",
    { stdout: "1\n0\ne\n1\n0\n", exitCode: 0, stderr: WARNING },
  ],
  [
    "a redirected subshell in a pipeline is one subshell",
    "(echo $BASH_SUBSHELL) |& cat; (echo $BASH_SUBSHELL) 2>&1 | cat",
    "1\n1\n",
  ],
  [
    "BASH_ARGV has a sourced file that has no arguments",
    "echo 'echo \"${BASH_ARGV[*]}|${BASH_ARGC[*]}\"' >l; echo '. ./l; . ./l z; f() { . ./l; }; f q; shopt -s extdebug; f q; . ./l z' >m; bash m 1 2",
    "./l 2 1|1 2\n2 1|2\n./l 2 1|1 2\n./l q 2 1|1 1 2\nz 2 1|1 2\n",
  ],
  [
    "BASH_ARGV under -c",
    "bash -c 'echo \"${BASH_ARGV[*]}|${BASH_ARGC[*]}\"' n 1 2; bash -c 'f() { echo \"${BASH_ARGV[*]}|\"; }; f 3' n 1 2",
    "2 1|2\n|\n",
  ],
  [
    "a brace range has 64 bits",
    "echo {9223372036854775806..9223372036854775807} {1..9223372036854775808} {-02..2..2}",
    "9223372036854775806 9223372036854775807 {1..9223372036854775808} -02 000 002\n",
  ],
  [
    "a NUL near the start makes a script binary",
    "printf '#!/bin/bash\\necho a\\0b' >f; bash f; echo $?; printf ':\\necho a\\0b' >f; bash f",
    { stdout: "126\nab\n", exitCode: 0, stderr: WARNING },
  ],
  [
    "a lone ( after a command's name is an error",
    "echo a\necho ( b\necho c",
    { stdout: "a\n", exitCode: 2, stderr: WARNING },
  ],
  [
    "pushd -n only changes the stack",
    "mkdir a b; pushd -n; pushd a; pushd ../b; pushd -n; pushd -n +1; dirs",
    "~/a ~\n~/b ~/a ~\n~/b ~ ~/b\n",
  ],
  [
    "pushd says where - and CDPATH led",
    "mkdir -p p/a; cd p; pushd -; CDPATH=~/p; pushd a",
    "/home/user\n~ ~/p\n/home/user/p/a\n~/p/a ~ ~/p\n",
  ],
]);
// These are memsh's own.
scripts([
  ["a binary script is refused", "echo a\0b", { stdout: "", exitCode: 126, stderr: WARNING }],
  [
    "a body outside its substitution is never run",
    "x=$(cat <<E)\necho ran\nE\n",
    { stdout: "", exitCode: 2, stderr: expect.stringContaining("must end before") },
    { own: "bash takes the body, with a warning" },
  ],
]);
