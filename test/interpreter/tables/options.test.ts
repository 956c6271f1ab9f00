import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  [
    "errexit ends the shell with the status",
    "set -e; echo a; (exit 3); echo b",
    { stdout: "a\n", stderr: "", exitCode: 3 },
  ],
  [
    "errexit spares conditions and lists",
    `set -e; if false; then :; fi; while false; do :; done; false && :; false || :; ! true; false | true
     echo alive; true && false; echo no`,
    { stdout: "alive\n", stderr: "", exitCode: 1 },
  ],
  [
    "errexit is off throughout a tested function",
    "set -e; f() { false; echo on; }; f && echo tested; ! f; (f) || :; f; echo no",
    { stdout: "on\ntested\non\non\n", stderr: "", exitCode: 1 },
  ],
  [
    "a function that ends in a failed list trips errexit, but a group does not",
    "set -e; { false && :; }; echo group; f() { false && :; }; f; echo no",
    { stdout: "group\n", stderr: "", exitCode: 1 },
  ],
  [
    "errexit does not reach a substitution without inherit_errexit",
    'set -e; echo $(false; echo a); shopt -s inherit_errexit; echo "[$(false; echo b)]"',
    "a\n[]\n",
  ],
  [
    "a failed substitution trips errexit in an assignment",
    "set -e; export a=$(false); echo alive; b=$(false); echo no",
    { stdout: "alive\n", stderr: "", exitCode: 1 },
  ],
  [
    "arithmetic, [[ and redirections trip errexit",
    `for c in '((0))' '[[ a == b ]]' '{ :; } < none' 'let 0' 'eval false'; do (set -e; eval "$c"; echo no) 2>/dev/null
     printf $?; done; echo`,
    "11111\n",
  ],
  [
    "errexit with pipefail",
    "set -eo pipefail; echo a; false | true; echo no",
    { stdout: "a\n", stderr: "", exitCode: 1 },
  ],
  [
    "nounset ends the shell",
    'set -u; echo "${u-ok}" "$@" "$*"; (echo $1); (echo ${#u}); (echo ${u%x}); (echo $!); echo $u; echo no',
    {
      stdout: "ok \n",
      stderr:
        "memsh: line 1: $1: unbound variable\nmemsh: line 1: u: unbound variable\nmemsh: line 1: u: unbound variable\nmemsh: line 1: $!: unbound variable\nmemsh: line 1: u: unbound variable\n",
      exitCode: 1,
    },
  ],
  [
    "xtrace quotes what it shows",
    "set -x; v='a b'; echo \"$v\" '' \\* \"it's\" $'\\t' é > /dev/null; w=1 true",
    { stdout: "", stderr: "+ v='a b'\n+ echo 'a b' '' '*' 'it'\\''s' '\t' é\n+ w=1\n+ true\n", exitCode: 0 },
  ],
  [
    "xtrace shows depth by repeating PS4's first character",
    "set -x; v=$(echo $(echo a)); eval 'true'",
    { stdout: "", stderr: "+++ echo a\n++ echo a\n+ v=a\n+ eval true\n++ true\n", exitCode: 0 },
  ],
  [
    "xtrace of compounds",
    `set -x
     for i in a; do case $i in a) ((1 + 1));; esac; done; [[ -n $i && $i == a* ]]; for ((j=0;j<1;j++)); do :; done`,
    {
      stdout: "",
      stderr:
        "+ for i in a\n+ case $i in\n+ (( 1 + 1 ))\n+ [[ -n a ]]\n+ [[ a == a* ]]\n+ (( j=0 ))\n+ (( j<1 ))\n+ :\n+ (( j++ ))\n+ (( j<1 ))\n",
      exitCode: 0,
    },
  ],
  [
    "xtrace of arrays and declarations",
    "set -x; l=(a 'b c'); l[1]=x; l+=(y); declare -i n=1; export e=2",
    { stdout: "", stderr: "+ l=(a 'b c')\n+ l[1]=x\n+ l+=(y)\n+ declare -i n=1\n+ export e=2\n+ e=2\n", exitCode: 0 },
  ],
  [
    "PS4 is expanded",
    "PS4='[$LINENO ${FUNCNAME-top}] '; f() { :; }; set -x\nf; set +x; :",
    { stdout: "", stderr: "[2 top] f\n[1 f] :\n[2 top] set +x\n", exitCode: 0 },
  ],
  [
    "BASH_XTRACEFD moves the trace",
    "exec 7> log; BASH_XTRACEFD=7; set -x; : traced; set +x; cat log",
    "+ : traced\n+ set +x\n",
  ],
  [
    "verbose prints lines as they are read",
    "set -v\necho a # note\nset +v\necho b",
    { stdout: "a\nb\n", stderr: "echo a # note\nset +v\n", exitCode: 0 },
  ],
  ["noexec reads without running", "echo a; set -n; echo b\necho c", "a\n"],
  ["set -t stops after one line", "set -t; echo a\necho b", "a\n"],
  [
    "set replaces the arguments only if it has some",
    "set a b; set -f; echo $#; set -- -x; echo $1; set --; echo $#; set -u c; echo $1",
    "2\n-x\n0\nc\n",
  ],
  [
    "a lone dash ends options and tracing",
    "set -x; set - a -b; echo $- $@",
    { stdout: "hB a -b\n", stderr: "+ set - a -b\n", exitCode: 0 },
  ],
  [
    "set refuses unknown options",
    "set -o none; echo $?; set -Z 2>/dev/null; echo $?",
    { stdout: "2\n2\n", stderr: "memsh: line 1: set: none: invalid option name\n", exitCode: 0 },
  ],
  ["set +o can be read back", 'set -u; saved=$(set +o); set +u -f; eval "$saved"; echo $-', "huB\n"],
  [
    "set -o lists the options",
    "set -o | grep -E 'errexit|hashall|pipefail'",
    "errexit        \toff\nhashall        \ton\npipefail       \toff\n",
  ],
  ["shift", "set -- a b c; shift 2; echo $@; shift 2; echo $? $@; shift 0; shift; echo $#", "c\n1 c\n0\n"],
  [
    "shift refuses bad counts",
    "set -- a; shift -1; shift x; shopt -s shift_verbose; shift 5; echo $? $1",
    {
      stdout: "1 a\n",
      stderr:
        "memsh: line 1: shift: -1: shift count out of range\nmemsh: line 1: shift: x: numeric argument required\nmemsh: line 1: shift: 5: shift count out of range\n",
      exitCode: 0,
    },
  ],
  [
    "shopt asks, sets and prints",
    `shopt -q nullglob; echo $?; shopt -s nullglob dotglob; shopt nullglob failglob
     shopt -p dotglob failglob; echo $?`,
    "1\nnullglob       \ton\nfailglob       \toff\nshopt -s dotglob\nshopt -u failglob\n1\n",
  ],
  [
    "shopt lists what is on or off",
    "shopt -s | grep glob; shopt -pu | grep nocase",
    "globasciiranges\ton\nglobskipdots   \ton\nshopt -u nocaseglob\nshopt -u nocasematch\n",
  ],
  [
    "shopt -o reaches the options of set",
    "shopt -so noglob; echo $-; shopt -o noglob; shopt -uo noglob; shopt -qo noglob; echo $?",
    "fhB\nnoglob         \ton\n1\n",
  ],
  [
    "shopt refuses unknown names and contradictions",
    "shopt -s none; shopt -o none; shopt -su dotglob; echo $?",
    {
      stdout: "1\n",
      stderr:
        "memsh: line 1: shopt: none: invalid shell option name\nmemsh: line 1: shopt: none: invalid option name\nmemsh: line 1: shopt: cannot set and unset shell options simultaneously\n",
      exitCode: 0,
    },
  ],
  ["bash -c takes a name and arguments", "bash -c 'echo $0 $# $2' name a b", "name 2 b\n"],
  ["bash reads a script from stdin", "echo 'echo $1; read v\ndata\necho $v' | bash -s arg", "arg\ndata\n"],
  [
    "bash takes options before a script",
    "echo 'echo $- $1; shopt -p nullglob; false | :' > s; bash -eu -o pipefail -O nullglob s a; echo $?",
    "ehuB a\nshopt -s nullglob\n1\n",
  ],
  [
    "bash -n only checks",
    "echo 'echo ran' > good; echo 'if' > bad; bash -n good; echo $?; bash -n bad 2>/dev/null; echo $?",
    "0\n2\n",
  ],
  [
    "bash fails on a missing script or option",
    `bash none 2>/dev/null; echo $?; bash -c 2>/dev/null; echo $?; bash --none 2>/dev/null; echo $?
     bash . 2>/dev/null; echo $?`,
    "127\n2\n2\n126\n",
  ],
  [
    "bash takes long options",
    "bash --norc --noprofile --posix -c 'shopt -po posix'; bash +B -c 'echo {a,b}'",
    "set -o posix\n{a,b}\n",
  ],
  [
    "a child shell gets only what is exported",
    "a=1; export b=2; alias c=d; set -u; bash -c 'echo \"$a|$b|$-\"; alias'",
    "|2|hBc\n",
  ],
  [
    "POSIX mode keeps special builtins from being functions",
    "set -o posix; (set() { :; }; echo no); echo $?",
    { stdout: "2\n", stderr: "memsh: line 1: `set': is a special builtin\n", exitCode: 0 },
  ],
  [
    "a special builtin's error ends a POSIX shell, unless command runs it",
    "set -o posix; command . ./none; echo $?; . ./none; echo no",
    { stdout: "1\n", stderr: A_MESSAGE, exitCode: 1 },
  ],
  [
    "xtrace of keyed lists in a declaration",
    "set -x; declare -A m=([k]='a b'); declare -a l=([2]=x y)",
    { stdout: "", stderr: "+ m=(['k']='a b')\n+ declare -A m\n+ l=(['2']='x' 'y')\n+ declare -a l\n", exitCode: 0 },
  ],
]);
