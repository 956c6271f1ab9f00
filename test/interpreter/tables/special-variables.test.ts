import { scripts } from "../../support/run.js";

scripts([
  ["LINENO", "echo $LINENO\n\nf() {\n  echo $LINENO\n}; f; eval 'echo $LINENO'", "1\n4\n5\n"],
  [
    "the call stack",
    `g() { echo \${FUNCNAME[@]} / \${BASH_LINENO[@]} / \${#BASH_SOURCE[@]}; }
     f() { g; }
     f; echo "[\${FUNCNAME[@]}]"`,
    "g f main / 2 3 0 / 3\n[]\n",
  ],
  [
    "a sourced file is on the stack",
    "echo 'w() { echo ${BASH_SOURCE[0]} ${FUNCNAME[@]}; }; w' > lib.sh; . ./lib.sh; w",
    "./lib.sh w source main\n./lib.sh w main\n",
  ],
  [
    "caller",
    "g() { caller; caller 0; caller 1; caller 2; echo $?; }\nf() { g; }\nf",
    "2 memsh\n2 f memsh\n3 main memsh\n1\n",
  ],
  [
    "BASH_ARGV and BASH_ARGC under extdebug",
    "shopt -s extdebug; g() { echo ${BASH_ARGC[@]} / ${BASH_ARGV[@]}; }; f() { g c; }; f a b",
    "1 2 0 / c b a\n",
  ],
  [
    "BASH_SUBSHELL",
    "echo $BASH_SUBSHELL $(echo $BASH_SUBSHELL); ( (echo $BASH_SUBSHELL) ); { echo $BASH_SUBSHELL; } | cat",
    "0 1\n2\n1\n",
  ],
  [
    "SHLVL rises in a child shell",
    "bash -c 'echo $SHLVL; :'; SHLVL=7 bash -c 'echo $SHLVL; :'; SHLVL=x bash -c 'echo $SHLVL; :'",
    "2\n8\n1\n",
  ],
  [
    "PIPESTATUS",
    "(exit 2) | (exit 3) | true; echo ${PIPESTATUS[@]}; echo ${PIPESTATUS[@]}; ! false; echo $PIPESTATUS $?",
    "2 3 0\n0\n1 0\n",
  ],
  [
    "a seed repeats RANDOM",
    'RANDOM=7; a="$RANDOM $RANDOM"; RANDOM=7; [ "$a" = "$RANDOM $RANDOM" ] && echo $a',
    "19344 26956\n",
  ],
  [
    "an unset RANDOM or SECONDS is ordinary",
    "unset RANDOM SECONDS; RANDOM=x SECONDS=y; echo $RANDOM $SECONDS",
    "x y\n",
  ],
  ["SECONDS counts from what it is given", "SECONDS=500; echo $((SECONDS / 100))", "5\n"],
  [
    "the epoch and SRANDOM",
    "[[ $EPOCHREALTIME =~ ^[0-9]{10}\\.[0-9]{6}$ ]] && echo $((${#EPOCHSECONDS})) $((SRANDOM >= 0 && SRANDOM < 2**32))",
    "10 1\n",
  ],
  ["BASH_COMMAND is the command as written", 'v=1; echo "$BASH_COMMAND" $v', 'echo "$BASH_COMMAND" $v 1\n'],
  ["BASH_ARGV0 sets $0", "BASH_ARGV0=renamed; echo $0", "renamed\n"],
  [
    "SHELLOPTS follows set, and is readonly",
    "set -o pipefail -u; echo $SHELLOPTS; (SHELLOPTS=x) 2>/dev/null || echo refused",
    "braceexpand:hashall:interactive-comments:nounset:pipefail\nrefused\n",
  ],
  ["BASHOPTS follows shopt", "shopt -s nullglob; [[ :$BASHOPTS: == *:nullglob:* ]] && echo on", "on\n"],
  [
    "exported options reach a child shell",
    "set -f; shopt -s dotglob; export SHELLOPTS BASHOPTS; bash -c 'echo $-; shopt -p dotglob'",
    "fhBc\nshopt -s dotglob\n",
  ],
  [
    "BASH_ALIASES and BASH_CMDS",
    "alias a=b; BASH_ALIASES[c]=d; alias; hash -p /usr/bin/cat kitty; echo ${BASH_CMDS[kitty]} ${BASH_ALIASES[a]}",
    "alias a='b'\nalias c='d'\n/usr/bin/cat b\n",
  ],
  [
    "DIRSTACK",
    "pushd /tmp > /dev/null; pushd /usr > /dev/null; echo ${DIRSTACK[0]} ${DIRSTACK[1]} ${#DIRSTACK[@]}",
    "/usr /tmp 3\n",
  ],
  [
    "the user's ids are readonly",
    "echo $UID $EUID ${GROUPS[0]} $HOSTNAME; (UID=0) 2>/dev/null || echo refused",
    "1000 1000 1000 memsh\nrefused\n",
  ],
  ["the version", "echo ${BASH_VERSINFO[@]:0:2} ${BASH_VERSION%.*} $OSTYPE", "5 2 5.2 linux-gnu\n"],
  [
    "FUNCNEST bounds recursion",
    "FUNCNEST=3; f() { echo $1; f $(($1+1)); }; f 1\necho $?",
    { stdout: "1\n2\n3\n1\n", stderr: "memsh: line 1: f: maximum function nesting level exceeded (3)\n", exitCode: 0 },
  ],
  ["BASH_ENV is read by a child shell", "echo 'v=loaded' > rc; BASH_ENV=./rc bash -c 'echo $v'", "loaded\n"],
  ["TIMEFORMAT", "TIMEFORMAT='took %0R%% %0lU'; { time :; } 2>&1 | tr 1-9 0; TIMEFORMAT=; time :", "took 0% 0m0s\n"],
  [
    "time prints three lines, or POSIX's",
    "{ time true | true; time -p false; } 2>&1 | tr 1-9 0",
    "\nreal\t0m0.000s\nuser\t0m0.000s\nsys\t0m0.000s\nreal 0.00\nuser 0.00\nsys 0.00\n",
  ],
  [
    "BASH_CMDS and DIRSTACK can be assigned",
    "BASH_CMDS[count]=/usr/bin/seq; count 1; pushd /tmp > /dev/null; DIRSTACK[1]=/usr; popd",
    "1\n/usr\n",
  ],
  ["an interactive shell has i among its flags", "bash --norc -ic '[[ $- == *i* ]] && echo yes' 2>/dev/null", "yes\n"],
]);
