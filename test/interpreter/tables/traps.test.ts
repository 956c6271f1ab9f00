import { scripts } from "../../support/run.js";

scripts([
  [
    "EXIT sees the status and keeps it",
    "trap 'echo \"bye $?\"; true' EXIT; exit 4",
    { stdout: "bye 4\n", stderr: "", exitCode: 4 },
  ],
  ["EXIT may change the status", "trap 'exit 9' 0; echo end", { stdout: "end\n", stderr: "", exitCode: 9 }],
  [
    "EXIT runs after errexit and a fatal expansion",
    "(trap 'echo a' EXIT; set -e; false); (trap 'echo b' EXIT; : ${u?}) 2>/dev/null; echo $?",
    "a\nb\n1\n",
  ],
  [
    "a subshell does not inherit EXIT, but may set its own",
    "trap 'echo outer' EXIT; (:); v=$(trap 'echo inner' EXIT); echo $v",
    "inner\nouter\n",
  ],
  [
    "a subshell lists its parent's traps",
    "trap 'echo x' USR1; echo \"$(trap)\"; (trap : USR2; trap)",
    "trap -- 'echo x' SIGUSR1\ntrap -- ':' SIGUSR2\n",
  ],
  [
    "a dash or no action resets a trap",
    "trap : INT TERM HUP EXIT; trap - INT; trap TERM; trap 0; trap -p",
    "trap -- ':' SIGHUP\n",
  ],
  [
    "signals go by any spelling",
    'trap a sigusr1; trap b 15; trap "c\'d" Int; trap -p USR1 SIGTERM 2',
    "trap -- 'a' SIGUSR1\ntrap -- 'b' SIGTERM\ntrap -- 'c'\\''d' SIGINT\n",
  ],
  [
    "an unknown signal is refused",
    "trap : NONE 99 INT; echo $?; trap",
    {
      stdout: "1\ntrap -- ':' SIGINT\n",
      stderr:
        "memsh: line 1: trap: NONE: invalid signal specification\nmemsh: line 1: trap: 99: invalid signal specification\n",
      exitCode: 0,
    },
  ],
  [
    "trap -l lists the signals",
    "trap -l | head -2",
    " 1) SIGHUP\t 2) SIGINT\t 3) SIGQUIT\t 4) SIGILL\t 5) SIGTRAP\n 6) SIGABRT\t 7) SIGBUS\t 8) SIGFPE\t 9) SIGKILL\t10) SIGUSR1\n",
  ],
  ["a trap runs between commands and keeps $?", "trap 'echo got; false' USR1; kill -USR1 $$; echo $?", "got\n0\n"],
  [
    "an ignored signal does nothing, in children too",
    "trap '' TERM; kill $$; bash -c 'kill $$; echo child'; echo parent",
    "child\nparent\n",
  ],
  [
    "an untrapped signal still runs EXIT",
    "{ bash -c 'trap \"echo cleanup\" EXIT; kill $$; echo no'; } 2>/dev/null; echo $?",
    "cleanup\n143\n",
  ],
  [
    "a trap interrupts wait",
    "trap 'echo got' USR1; sleep 9 & job=$!; (sleep 0.2; kill -USR1 $$) & wait $job; echo $?; kill $job",
    "got\n138\n",
  ],
  [
    "with PIPE ignored a write fails instead",
    "(trap '' PIPE; while echo y; do :; done 2>/dev/null; echo ended > f) | head -1; cat f",
    "y\nended\n",
  ],
  [
    "ERR runs where errexit would act",
    `trap 'echo "err $? $BASH_COMMAND"' ERR; false; false || :; ! true; if false; then :; fi
     true | test a = b; echo end`,
    "err 1 false\nerr 1 test a = b\nend\n",
  ],
  ["ERR knows its line", "trap 'echo line $LINENO' ERR\n:\nfalse\n:", "line 3\n"],
  [
    "functions inherit ERR only with errtrace",
    "trap 'echo err' ERR; f() { false; :; }; f; echo on; set -E; f; (false; :)",
    "on\nerr\nerr\n",
  ],
  [
    "ERR runs before errexit ends the shell",
    "trap 'echo err' ERR; trap 'echo exit' EXIT; set -e; false",
    { stdout: "err\nexit\n", stderr: "", exitCode: 1 },
  ],
  [
    "DEBUG runs before each simple command",
    "trap 'echo \"> $BASH_COMMAND\"' DEBUG; v=1; echo $v; ((v++)); [[ $v ]]; trap - DEBUG",
    "> v=1\n> echo $v\n1\n> ((v++))\n> [[ -n $v ]]\n> trap - DEBUG\n",
  ],
  [
    "DEBUG runs for the heads of compounds",
    "trap 'echo \"> $BASH_COMMAND\"' DEBUG; for i in a; do :; done; case b in b) esac; for ((i=0;i<1;i++)); do :; done",
    "> for i in a\n> :\n> case b in \n> ((i=0))\n> ((i<1))\n> :\n> ((i++))\n> ((i<1))\n",
  ],
  [
    "functions inherit DEBUG only with functrace",
    "f() { : in; }; trap 'echo \"> $BASH_COMMAND\"' DEBUG; f; set -T; f",
    "> f\n> set -T\n> f\n> f\n> : in\n",
  ],
  [
    "under extdebug a failing DEBUG skips the command",
    "shopt -s extdebug; trap '[[ $BASH_COMMAND != *skip* ]]' DEBUG; echo skip; echo run",
    "run\n",
  ],
  [
    "RETURN runs when a function or a sourced file ends",
    "f() { trap 'echo left; trap - RETURN' RETURN; echo in; }; f; echo : > s; trap 'echo sourced' RETURN; . ./s",
    "in\nleft\nsourced\n",
  ],
  [
    "a traced function inherits RETURN",
    "f() { :; }; g() { :; }; declare -ft g; trap 'echo left $FUNCNAME' RETURN; f; g",
    "left g\n",
  ],
  [
    "a bare exit looks back past the trap only in EXIT",
    "for s in ERR DEBUG EXIT; do (trap '(exit 7); exit' $s; (exit 3); exit); echo $?; done",
    "7\n7\n3\n",
  ],
  ["a bare return in a trap looks back past it", "f() { trap '(exit 7); return' ERR; (exit 3); }; f; echo $?", "3\n"],
  [
    "ERR names the last command of a failed pipeline",
    "set -o pipefail; trap 'echo \"$? $BASH_COMMAND\"' ERR; v=1; grep -q x /dev/null | sort -u; :",
    "1 sort -u\n",
  ],
  ["return in a trap leaves the function", "f() { trap 'return 7' USR1; kill -USR1 $$; echo no; }; f; echo $?", "7\n"],
]);
