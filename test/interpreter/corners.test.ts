// Behaviour that programs such as bats-core and bash-completion lean on. The expected output is bash's.
import { describe } from "vitest";
import { scripts } from "../support/run.js";

scripts([
  [
    "an expansion that is divided after its dollar is refused, not taken for text",
    'echo "5$\\\n each"; echo ok\necho $\\\nx',
    { stdout: "5$ each\nok\n", exitCode: 1 },
    { own: "bash expands it" },
  ],
]);

describe("traps", () => {
  scripts([
    [
      "CHLD runs for each job, and does not cut short wait",
      "trap '((++n))' CHLD; sleep 0.01 & sleep 0.05 & wait; echo $? $n",
      "0 2\n",
    ],
    [
      "exit runs the EXIT trap among the locals and redirections of its caller",
      "trap 'echo $v $1 $FUNCNAME >&2' EXIT; f() { local v=in; exit; }; f arg 2>&1",
      "in arg f\n",
    ],
    [
      "so does an unbound variable under set -e",
      "set -eu; trap 'echo $FUNCNAME' EXIT; f() { : $none; }; f 2>/dev/null",
      { stdout: "f\n", stderr: "", exitCode: 1 },
    ],
    [
      "a signal's trap comes before the ERR trap",
      "trap 'echo signal' USR1; trap 'echo error' ERR; sh -c 'kill -USR1 $PPID; exit 1'; :",
      "signal\nerror\n",
    ],
    ["an ERR trap does not fire for the call that set it", "f() { trap 'echo error' ERR; false; }; f; :", "error\n"],
    [
      "DEBUG fires once for a stage or a job, in the parent",
      "set -T; trap 'n=$((n+1)); echo $n >&2' DEBUG; : | :; : & wait",
      { stderr: "1\n2\n3\n4\n" },
    ],
    [
      "a signal that was ignored at the start stays so",
      `trap '' USR2; bash -c 'trap "echo no" USR2; kill -USR2 $$; trap'`,
      "trap -- '' SIGUSR2\n",
    ],
    ["a subshell's death is reported", "(kill $BASHPID); echo $?", { stdout: "143\n", stderr: "Terminated\n" }],
  ]);
});

describe("errors", () => {
  scripts([
    ["an expansion's error obeys the redirections around it", "{ : $((1/0)); } 2>/dev/null\necho $?", "1\n"],
    [
      "and names the file and line of its function",
      ". ./lib\nf",
      { stderr: "./lib: line 2: u: gone\n" },
      { files: { lib: "f() {\n: ${u?gone}\n}\n" } },
    ],
    ["set -e overlooks bad arithmetic", "set -e; : $((1+))\necho on", { stdout: "on\n", exitCode: 0 }],
    [
      "! does not shield a set -e that comes after it",
      "f() { set -e; false; echo no; }; ! f",
      { stdout: "", exitCode: 1 },
    ],
    ["a bad array costs only its line", "a=(1 & 2); echo no\necho $?", { stdout: "1\n", exitCode: 0 }],
    [
      "a syntax error names the token and shows the line",
      "f() {\n  if true\n}\n",
      { stderr: "memsh: line 3: syntax error near unexpected token `}'\nmemsh: line 3: `}'\n", exitCode: 2 },
    ],
    [
      "an open quote is named",
      'echo "a',
      { stderr: "memsh: line 1: unexpected EOF while looking for matching `\"'\n" },
    ],
    ["an open block is not", "while :; do\n", { stderr: "memsh: line 2: syntax error: unexpected end of file\n" }],
    ["a command's line is where its second word ends", 'echo "\n" $LINENO; x="\n"$LINENO; echo $x', "\n 2\n3\n"],
    ["a bad prompt stays as it is", "p='${'; echo \"${p@P}\"", { stdout: "${\n", exitCode: 0 }],
  ]);
});

describe("variables", () => {
  scripts([
    ["local - restores the options", "f() { local -; set -fu; (local -); echo $-; }; f; echo $-", "fhuB\nhB\n"],
    ["local OPTIND starts getopts afresh", "f() { local OPTIND; getopts xy o -xy; echo $o; }; f; f", "x\nx\n"],
    [
      "local PATH does not outlast its call in the hash table",
      "f() { local PATH=bin; ls; }; f; ls",
      "mine\nbin\n",
      { files: { "bin/ls": { content: "echo mine", mode: 0o755 } } },
    ],
    [
      "a nameref to its own name means the outer variable",
      "f() { local -n v=v; v+=2; }; v=1; f; echo $v",
      { stdout: "12\n" },
    ],
    ["a nameref to all elements gives fields", `a=(x 'y z'); declare -n r='a[@]'; printf '<%s>' "$r"`, "<x><y z>"],
    ["${!ref} follows a chain", "declare -n a=b b=c; echo ${!a}", "c\n"],
    ["a local takes the value of any binding in sight", "f() { local v; echo $v; }; g() { f; }; v=bound g", "bound\n"],
    [
      "a binding that became local stays so when unset",
      "f() { v=2 eval 'local v; unset v; echo ${v-unset}'; }; v=1; f",
      "unset\n",
    ],
    ["braces expand in a declaration", "export v={a,b}; echo $v", "b\n"],
    ["unset -n leaves a plain variable", "v=1; unset -n v; echo $v", "1\n"],
    ["set -k takes assignments from anywhere", "set -k; f() { echo $v $#; }; f v=1 w", "1 1\n"],
    ["set -a exports functions", "set -a; f() { echo ran; }; bash -c f", "ran\n"],
    ["a binding adds to an integer", "declare -i n=1; n+=2 printenv n", "3\n"],
    [
      "subscripts have 64 bits",
      "a[2**62+1]=y a[2**62]=x; a+=(z); echo ${!a[@]} ${a[-2]} ${a[@]:2**62+1}",
      "4611686018427387904 4611686018427387905 4611686018427387906 y y z\n",
    ],
    ["a bad item is left out of a list", "a=(x [-9]=y z); echo ${a[@]}", { stdout: "x z\n", exitCode: 0 }],
    ["[[ -v ]] expands a key once", "declare -A t; k='$(x)]'; t[$k]=; [[ -v t[$k] ]]; echo $?", "0\n"],
  ]);
});

describe("words", () => {
  scripts([
    [
      "patterns count bytes in the C locale",
      "f() { local LC_ALL=C; [[ é == ?? && é =~ ^..$ ]] && echo ${1//?/x} ${1#??} ${1^^} ??; }; : > é; f éa; [[ é == ? ]]",
      "xxx a éA é\n",
    ],
    [
      "a quoted character between a regex's brackets brings no backslash",
      String.raw`[[ '\' =~ [\.] || ! ] =~ [\]] ]]; echo $?`,
      "1\n",
    ],
    [
      "!( ) negates while extglob is off",
      "[[ !(a == a) ]]; echo $?\nshopt -s extglob\n[[ !(a == a) ]]; echo $?",
      "1\n0\n",
    ],
    ["a default in an assignment has tildes after colons", "v=${u-a:~}; echo $v ${u-a:~}", "a:/home/user a:~\n"],
    ["a quoted default always gives a field", 'set -- "${u-$@}"; echo $#', "1\n"],
    [
      "names and keys are joined even if IFS is empty",
      "IFS=; k1=(a b) k2=; printf '<%s>' ${!k*} ${!k1[*]}",
      "<k1k2><0 1>",
    ],
    [
      "an alias that ends in a blank reaches any word",
      "shopt -s expand_aliases; alias each='for ' v='n ' of='in '\neach v of 1 2; do echo $n; done",
      "1\n2\n",
    ],
  ]);
});

describe("builtins", () => {
  scripts([
    [
      "complete prints in a fixed order, and compopt edits",
      "complete -F f -A stopped -j -o nospace -W 'a b' x; compopt -o default +o nospace x; complete -D -F g; complete -p x; complete -pD",
      "complete -o default -j -A stopped -W 'a b' -F f x\ncomplete -F g -D\n",
    ],
    ["compgen expands braces", "compgen -W '--{in,out}put x' -- --", "--input\n--output\n"],
    [
      "ulimit -n bounds descriptors, in children too",
      "ulimit -Sn 6; bash -c 'ulimit -n; : 6>f; echo $?'; ulimit -n 8; ulimit -n 9; echo $?",
      { stdout: "6\n1\n1\n" },
    ],
    ["ulimit takes a limit that the run keeps anyway", "ulimit -t 600; ulimit -t", "600\n"],
    [
      "wait closes a coproc",
      "coproc :; echo ${COPROC[@]}; wait; echo ${COPROC-gone}; [ -e /dev/fd/63 ]; echo $?",
      "63 60\ngone\n1\n",
    ],
    ["kill takes a signal joined to -s", "sleep 9 & kill -sTERM $!; wait $!; echo $?", "143\n"],
    ["a moved descriptor comes back", "exec 4>&1; : >&4-; echo back >&4", "back\n"],
    ["noclobber spares a dangling link", "ln -s none l; set -C; : > l; echo $?", { stdout: "1\n" }],
    [
      "bash -i reads its rcfile and survives errors",
      "echo 'echo rc' > rc; printf ': ${u?}\\necho $PS2\\n' | bash --rcfile rc -i",
      { stdout: "rc\n>\n", exitCode: 0 },
    ],
    [
      "set -x marks the quoted part of a pattern",
      'set -x; [[ ab == "a"* ]]',
      { stderr: "+ [[ ab == \\a* ]]\n", exitCode: 0 },
    ],
    [
      "declare -f shows words as they were parsed",
      'f() { : $\'a\\\'b\' $"c" "d\\\ne$(x  >y|z)" $( (w) | v); }; declare -f f',
      "f () \n{ \n    : 'a'\\''b' \"c\" \"de$(x > y | z)\" $( ( w ) | v)\n}\n",
    ],
    [
      "git runs git-NAME from PATH",
      "PATH=$PWD:$PATH git hello 'a b'",
      "a b\n",
      { files: { "git-hello": { content: '#!/bin/sh\necho "$1"', mode: 0o755 } } },
    ],
    ["set -x shows what export assigns", "set -x; export v='a b'", { stderr: "+ export 'v=a b'\n+ v='a b'\n" }],
    [
      "git ls-files --error-unmatch counts only what it lists",
      "git init -q; : > f; git add f; git ls-files -o --error-unmatch ':/*' 2>/dev/null; echo $?",
      "1\n",
    ],
  ]);
});
