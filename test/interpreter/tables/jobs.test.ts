import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  ["wait gives a job's status", "(exit 3) & wait $!; echo $?; (exit 4) & wait; echo $?", "3\n0\n"],
  ["wait gives the status of the last that it names", "(exit 1) & a=$!; (exit 2) & wait $! $a; echo $?", "1\n"],
  ["wait remembers a job that has ended", "(exit 5) & p=$!; sleep 0.05; wait $p; echo $?", "5\n"],
  [
    "wait refuses strangers",
    "wait 99999; echo $?; wait %3; echo $?; wait x; echo $?",
    {
      stdout: "127\n127\n1\n",
      stderr:
        "memsh: line 1: wait: pid 99999 is not a child of this shell\nmemsh: line 1: wait: %3: no such job\nmemsh: line 1: wait: `x': not a pid or valid job spec\n",
      exitCode: 0,
    },
  ],
  [
    "wait -n takes the first to end, and -p names it",
    "sleep 9 & slow=$!; (sleep 0.05; exit 6) & fast=$!; wait -n -p who; echo $? $((who == fast)); kill $slow",
    "6 1\n",
  ],
  ["wait -n without jobs", "wait -n; echo $?", "127\n"],
  [
    "a job reads nothing, unless it is redirected",
    "echo data > f; echo lost | bash -c 'cat & wait'; cat < f & wait",
    "data\n",
  ],
  ["a job has a copy of the variables", "v=1; { sleep 0.02; echo $v; v=3; } & v=2; wait; echo $v", "1\n2\n"],
  ["a whole list goes to the background", "false && echo no || exit 8 & wait $!; echo $?", "8\n"],
  [
    "a killed job has 128 plus the signal",
    "exec 2>/dev/null; for s in TERM HUP KILL; do sleep 9 & sleep 0.05; kill -s $s $!; wait $!; echo $?; done",
    "143\n129\n137\n",
  ],
  [
    "jobs marks the current and the previous",
    "sleep 7 & sleep 8 & sleep 9 | cat & jobs; kill %1 %2 %3",
    "[1]   Running                 sleep 7 &\n[2]-  Running                 sleep 8 &\n[3]+  Running                 sleep 9 | cat &\n",
  ],
  [
    "jobs are named by number, sign and text",
    "sleep 8 & sleep 9 & jobs %1 %+ %- %% '%?8'; jobs '%sleep 9'; kill %1 %2",
    "[1]-  Running                 sleep 8 &\n[2]+  Running                 sleep 9 &\n[1]-  Running                 sleep 8 &\n[2]+  Running                 sleep 9 &\n[1]-  Running                 sleep 8 &\n[2]+  Running                 sleep 9 &\n",
  ],
  [
    "an ambiguous or unknown job",
    "sleep 8 & sleep 9 & jobs %sl > /dev/null; jobs %5; echo $?; kill %1 %2",
    { stdout: "1\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "jobs -p and -l give process ids",
    'sleep 9 & [ "$(jobs -p)" = $! ] && jobs -l | grep -c " $! "; jobs -r; jobs -s; kill $!',
    "1\n[1]+  Running                 sleep 9 &\n",
  ],
  [
    "disown takes the current job off the list",
    "sleep 8 & sleep 9 & disown; jobs; kill $! %1",
    "[1]+  Running                 sleep 8 &\n",
  ],
  [
    "disown takes named jobs",
    "sleep 7 & a=$!; sleep 8 & b=$!; sleep 9 & disown %1 $b; jobs | cut -c1-3; kill $a $b $!",
    "[3]\n",
  ],
  [
    "disown -a and -r take all",
    "sleep 8 & a=$!; sleep 9 & disown -a; jobs; kill $a $!; sleep 7 & disown -r; jobs; kill $!; echo none",
    "none\n",
  ],
  ["disown -h keeps the job", "sleep 9 & disown -h %1; jobs; kill %1", "[1]+  Running                 sleep 9 &\n"],
  ["wait does not wait for a disowned job", "sleep 9 & disown; wait; kill $! && echo running", "running\n"],
  [
    "disown needs a job",
    "disown; echo $?; disown %4; echo $?; disown -a; echo $?",
    { stdout: "1\n1\n0\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "kill -l translates names and numbers",
    "kill -l 9 143 TERM SIGINT; kill -l 99; echo $?",
    {
      stdout: "KILL\nTERM\n15\n2\n1\n",
      stderr: "memsh: line 1: kill: 99: invalid signal specification\n",
      exitCode: 0,
    },
  ],
  [
    "kill -0 asks whether a process exists",
    "sleep 9 & kill -0 $!; echo $?; kill -n 15 $!; wait; kill -0 $! 2>/dev/null; echo $?",
    "0\n1\n",
  ],
  [
    "kill refuses bad arguments",
    "kill -NONE 1; kill x; kill %2; kill -s; echo $?; kill 2>/dev/null; echo $?",
    {
      stdout: "1\n2\n",
      stderr:
        "memsh: line 1: kill: NONE: invalid signal specification\nmemsh: line 1: kill: x: arguments must be process or job IDs\nmemsh: line 1: kill: %2: no such job\nmemsh: line 1: kill: -s: option requires an argument\n",
      exitCode: 0,
    },
  ],
  [
    "a stopped job goes on after CONT",
    "{ sleep 0.2; echo job; } & kill -STOP $!; sleep 0.3; echo first; kill -CONT $!; wait $!",
    "first\njob\n",
  ],
  [
    "fg and bg need job control",
    "fg; bg; echo $?",
    { stdout: "1\n", stderr: "memsh: line 1: fg: no job control\nmemsh: line 1: bg: no job control\n", exitCode: 0 },
  ],
  [
    "a coprocess answers",
    `coproc { read q; echo "re: $q"; read; }; echo hi >&\${COPROC[1]}; read a <&\${COPROC[0]}
     echo $a $((COPROC_PID == $!))`,
    "re: hi 1\n",
  ],
  [
    "a named coprocess ends with its input",
    "coproc UP { cat > f; exit 3; }; p=$UP_PID; echo sent >&${UP[1]}; exec {UP[1]}>&-; wait $p; echo $?; cat f",
    "3\nsent\n",
  ],
  ["times prints two lines", "times | tr -s 0-9 0", "0m0.0s 0m0.0s\n0m0.0s 0m0.0s\n"],
  [
    "jobs reports an end once",
    "{ sleep 0.02; exit 3; } & sleep 0.3; jobs; jobs; echo end",
    "[1]+  Exit 3                  { sleep 0.02; exit 3; }\nend\n",
  ],
  [
    "an ambiguous job is not killed",
    "sleep 8 & sleep 9 & kill %sleep 2>/dev/null; echo $?; jobs -r | wc -l; kill %1 %2",
    "1\n2\n",
  ],
  ["compgen lists jobs", "sleep 9 & compgen -j; compgen -A running; compgen -A stopped; kill %1", "sleep\nsleep\n"],
]);
