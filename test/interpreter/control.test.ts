import { expect } from "vitest";
import { scripts } from "../support/run.js";

scripts([
  [
    "break and continue count loops",
    "for a in 1 2 3; do for b in x y; do [ $a = 1 ] && continue 2; [ $a = 3 ] && break 2; echo $a$b; done; done",
    "2x\n2y\n",
  ],
  ["case terminators", "case ab in a*) echo 1;;& z) echo 2;; *b) echo 3;& q) echo 4;; *) echo 5; esac", "1\n3\n4\n"],
  ["select", "select v in a b; do echo $v $REPLY; done <<< 2", { stdout: "b 2\n\n", stderr: "1) a\n2) b\n#? #? " }],
  [
    "[[ ]] patterns and captures",
    "[[ ab == a* && ab != 'a*' && k=12 =~ ^(.)=([0-9]+)$ ]] && echo ${BASH_REMATCH[2]}",
    "12\n",
  ],
  [
    "errexit spares what is tested",
    "set -e; f() { false; echo in; }; if f; then :; fi; ! true; false && :; echo on; f; echo no",
    { stdout: "in\non\n", exitCode: 1 },
  ],
  [
    "errexit is off in a substitution",
    "set -e; echo $(false; echo a); v=$(exit 3); echo no",
    { stdout: "a\n", exitCode: 3 },
  ],
  ["pipefail and PIPESTATUS", "set -o pipefail; (exit 2) | (exit 3) | true; echo $? ${PIPESTATUS[@]}", "3 2 3 0\n"],
  ["a closed pipe stops its writer", "while :; do echo y; done | head -1; echo ${PIPESTATUS[0]}", "y\n141\n"],
  ["lastpipe", "shopt -s lastpipe; echo a | read v; echo $v", "a\n"],
  ["redirections go left to right", "f() { echo o; echo e >&2; }; f 2>&1 >x | sed s/^/p/; cat x", "pe\no\n"],
  [
    "descriptors share an offset",
    "printf '1\\n2\\n' >f; exec {a}<f {b}<&$a; read -u $a x; read -u $b y; echo $x$y $a",
    "12 10\n",
  ],
  ["a failed redirection skips the command", "touch m >no/f; echo $?; ls", { stdout: "1\n" }],
  ["noclobber", "set -C; echo 1 >f; echo 2 >f; echo 3 >>f; cat f", { stdout: "1\n3\n" }],
  ["here-documents", "v=1; cat <<A; cat <<-'B'\n$v \\$v\nA\n\t$v\n\tB", "1 $v\n$v\n"],
  ["FIFOs", "mkfifo p; echo hi >p & cat p; wait", "hi\n"],
  ["/dev/full", "echo x >/dev/full", { exitCode: 1, stderr: expect.stringContaining("No space left") }],
  ["coproc", 'coproc C { read l; echo "got $l"; }; echo a >&${C[1]}; read r <&${C[0]}; echo $r', "got a\n"],
  ["kill and wait", "sleep 9 & kill $!; wait $!; echo $?", "143\n"],
  [
    "a trapped signal cuts wait short",
    "trap 'echo got' USR1; sleep 9 & s=$!; (sleep 0.2; kill -USR1 $$) & wait $s; echo $?; kill $s",
    "got\n138\n",
  ],
  ["a killed subshell runs its EXIT trap", "(trap 'echo bye' EXIT; sleep 9) & sleep 0.02; kill $!; wait", "bye\n"],
  ["thousands of short jobs", "for i in {1..3000}; do : & done; wait; echo done", "done\n"],
  [
    "ERR and EXIT traps",
    "trap 'echo err $?' ERR; trap 'echo end $?' EXIT; false; exit 4",
    { stdout: "err 1\nend 4\n", exitCode: 4 },
  ],
  ["DEBUG and RETURN traps", "f() { trap 'echo ret' RETURN; }; f; trap 'echo $BASH_COMMAND' DEBUG; : a", "ret\n: a\n"],
  ["xtrace", "set -x; v='a b'; : $(echo \"$v\")", { stderr: "+ v='a b'\n++ echo 'a b'\n+ : a b\n" }],
  ["time", "TIMEFORMAT=%0R; time :", { stderr: "0\n" }],
  ["aliases may hold syntax", "shopt -s expand_aliases; alias open='{ echo a;' echo='echo -'\nopen }", "- a\n"],
  [
    "lines before a syntax error run",
    "echo a\necho b; fi\necho c",
    { stdout: "a\n", exitCode: 2, stderr: expect.stringContaining("line 2") },
  ],
  ["a syntax error inside a substitution", "echo a; echo $(if)", { stdout: "", exitCode: 2 }],
  [
    "a BOM and CRLF",
    "\ufeffif true; then\r\ncat <<E\r\na\r\nE\r\nfi\r\n",
    "a\n",
    { own: "memsh reads a BOM and CRLF" },
  ],
  [
    "mixed line ends are named in a syntax error",
    "if :; then\r\n:\nfi\r\n",
    { exitCode: 2, stderr: expect.stringContaining("carriage returns") },
    { own: "the wording is memsh's" },
  ],
  [
    "and in a command's name",
    "ls\r\n:\n",
    { stderr: expect.stringContaining("carriage returns") },
    { own: "the wording is memsh's" },
  ],
  ["source and return", "echo 'echo $1; return 3; echo no' >s; . ./s a; echo $?", "a\n3\n"],
  [
    "a script runs by its first line",
    "printf '#!/usr/bin/env -S sed -n 2p\\r\\nhi\\n' >s; ./s; chmod +x s; ./s",
    { stdout: "hi\n" },
  ],
  [
    "a script earlier on PATH hides a command",
    "mkdir b; echo 'echo mine' >b/ls; chmod +x b/ls; PATH=b:$PATH; ls; /bin/ls",
    "mine\nb\n",
  ],
  [
    "a script on stdin shares it with its commands",
    "printf 'read v\\ndata\\nif :; then\\n:\\n:\\necho $v\\nfi\\ncat\\nrest\\n' | bash",
    "data\nrest\n",
  ],
  ["a command that is missing", "nope", { exitCode: 127, stderr: "memsh: line 1: nope: command not found\n" }],
  ["deep but finite recursion", "f() { (($1)) && f $(($1-1)) || :; }; f 4000; echo ok", "ok\n"],
]);

scripts([
  [
    "a job keeps the shell's own variables as they were when it started, unset ones too",
    'unset PS4; HOSTNAME=a; { sleep 0.01; echo "${PS4-gone} $HOSTNAME $OSTYPE"; } & PS4=x HOSTNAME=b OSTYPE=c; wait',
    "gone a linux-gnu\n",
  ],
  [
    "subshells share an environment only until one side changes it",
    "export A=1; (printenv A); (A=2; printenv A); printenv A; A=3; : | printenv A; (unset A; printenv A) || printenv A",
    "1\n2\n1\n3\n3\n",
  ],
]);
