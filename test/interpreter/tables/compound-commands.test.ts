import { scripts } from "../../support/run.js";

scripts([
  ["&& and || group from the left", "true || echo a && echo b; false && echo c || echo d", "b\nd\n"],
  ["a list continues after an operator", "true &&\n\n# why not\necho a |\ncat", "a\n"],
  ["! inverts a whole pipeline", "! true | false; echo $?; ! (exit 7); echo $?; ! ! (exit 7); echo $?", "0\n0\n7\n"],
  [
    "elif takes the first that holds",
    "for n in 1 2 3; do if ((n==1)); then echo a; elif ((n<3)); then echo b; else echo c; fi; done",
    "a\nb\nc\n",
  ],
  [
    "a compound that runs nothing succeeds",
    "false; if false; then :; fi; echo $?; false; for i in; do :; done; echo $?; false; case a in b) esac; echo $?",
    "0\n0\n0\n",
  ],
  [
    "a loop has the status of its last body",
    "i=0; while ((i++<2)); do (exit $i); done; echo $?; until ((i--<3)); do false; done; echo $?",
    "2\n1\n",
  ],
  [
    "for without in takes the arguments",
    "set -- a 'b c'; for v; do echo $v; shift; done; set -- z; for v do echo $v; done",
    "a\nb c\nz\n",
  ],
  [
    "for keeps its last value and ignores changes to its list",
    "l=(a b); for v in ${l[@]}; do l+=(c); done; echo $v ${#l[@]}",
    "b 4\n",
  ],
  ["for takes braces as a body", "for v in a b; { echo $v; }", "a\nb\n"],
  [
    "for needs a name",
    "for 1x in a; do :; done; echo $?",
    { stdout: "1\n", stderr: "memsh: line 1: `1x': not a valid identifier\n", exitCode: 0 },
  ],
  [
    "break and continue take a depth",
    "for a in 1 2 3; do for b in x y; do ((a==1)) && continue 2; ((a==3)) && break 2; echo $a$b; done; done",
    "2x\n2y\n",
  ],
  [
    "a depth beyond the loops leaves them all",
    "while :; do until false; do break 9; done; echo no; done; echo out",
    "out\n",
  ],
  [
    "a depth of zero is an error that leaves the loops",
    "for a in 1 2; do for b in 1 2; do break 0; done; echo $a; done; echo $?",
    { stdout: "1\n", stderr: "memsh: line 1: break: 0: loop count out of range\n", exitCode: 0 },
  ],
  [
    "a depth that is no number ends the shell",
    "for a in 1; do continue x; done; echo no",
    { stdout: "", stderr: "memsh: line 1: continue: x: numeric argument required\n", exitCode: 128 },
  ],
  [
    "break outside a loop warns",
    "break; echo $?; f() { continue; echo in; }; for a in 1; do f; done",
    {
      stdout: "0\nin\n",
      stderr:
        "memsh: line 1: break: only meaningful in a `for', `while', or `until' loop\nmemsh: line 1: continue: only meaningful in a `for', `while', or `until' loop\n",
      exitCode: 0,
    },
  ],
  [
    "break in a condition, and through eval",
    "while break; do echo no; done; for a in 1 2; do eval break; done; echo $a",
    "1\n",
  ],
  ["break in a subshell does not reach the loop", "for a in 1 2; do (break) 2>/dev/null; echo $a; done", "1\n2\n"],
  [
    "loops whose commands wait",
    `for a in 1 2 3; do sleep 0; ((a==1)) && continue; while sleep 0; do break; done; ((a==3)) && break
     echo $a; done`,
    "2\n",
  ],
  [
    "case takes the first match of several patterns",
    "for w in cat cow -v ''; do case $w in dog|cat) echo pet;; c*) echo c;; (-?) echo flag;; *) echo other; esac; done",
    "pet\nc\nflag\nother\n",
  ],
  [
    ";& falls through and ;;& tests on",
    "case ab in a*) echo 1;;& x) echo 2;; *b) echo 3;& y) echo 4;; *) echo 5;; esac",
    "1\n3\n4\n",
  ],
  [
    "a pattern from a variable is live unless quoted",
    "p='a*'; case abc in \"$p\") echo quoted;; $p) echo live;; esac",
    "live\n",
  ],
  [
    "patterns are expanded only until one matches",
    "case b in $(echo a; touch 1)) ;; $(echo b; touch 2)) ;; $(touch 3)) ;; esac; ls",
    "1\n2\n",
  ],
  ["case with nocasematch", "shopt -s nocasematch; case ÉTÉ in été) echo same;; esac", "same\n"],
  [
    "a case's word may be a reserved word",
    "case in in (in) echo a;; esac; case esac in (esac) echo b;; esac",
    "a\nb\n",
  ],
  [
    "select asks until break",
    'select v in red green; do echo "$REPLY=$v"; [ "$v" ] && break; done <<< $\'9\\n\\n2\'',
    { stdout: "9=\n2=green\n", stderr: "1) red\n2) green\n#? #? 1) red\n2) green\n#? ", exitCode: 0 },
  ],
  [
    "select ends with its input",
    "PS3='pick: '; set -- a b; select v; do echo $v; done <<< 1; echo $?",
    { stdout: "a\n\n1\n", stderr: "1) a\n2) b\npick: pick: ", exitCode: 0 },
  ],
  [
    "select lays a long menu out in columns",
    "COLUMNS=40; select v in item{1..12}; do break; done <<< 1",
    {
      stdout: "",
      stderr:
        "1) item1     5) item5\t 9) item9\n2) item2     6) item6\t10) item10\n3) item3     7) item7\t11) item11\n4) item4     8) item8\t12) item12\n#? ",
      exitCode: 0,
    },
  ],
  [
    "a group shares the shell, and a subshell does not",
    "{ a=1; }; (b=2; cd /tmp; f() { :; }; set -f; umask 077); echo $a ${b-unset} $PWD $- $(umask); type -t f",
    { stdout: "1 unset /home/user hB 0022\n", stderr: "", exitCode: 1 },
  ],
  [
    "a function's body may be any compound",
    `a() (echo sub); b() if :; then echo if; fi; c() for i in for; do echo $i; done; d() ((1)); e() [[ x ]]
     a; b; c; d && e`,
    "sub\nif\nfor\n",
  ],
  ["the keyword function", "function a { echo 1; }; function b() { echo 2; }; a; b", "1\n2\n"],
  [
    "a function's name may have punctuation",
    "my-app::run.all() { echo $FUNCNAME; }; my-app::run.all; 2x() { echo digits; }; 2x",
    "my-app::run.all\ndigits\n",
  ],
  [
    "a name with an expansion is refused",
    "$v() { :; }; echo $?",
    { stdout: "1\n", stderr: "memsh: line 1: `$v': not a valid identifier\n", exitCode: 0 },
  ],
  [
    "a function's redirection is made at each call",
    "f() { echo $1; } >> $out; out=a; f 1; out=b; f 2; f 3; cat b",
    "2\n3\n",
  ],
  [
    "a function has its own arguments",
    'f() { shift; set -- "$@" z; echo $@; }; set -- 1 2; f a b; echo $@',
    "b z\n1 2\n",
  ],
  ["a function may replace itself", "f() { f() { echo second; }; echo first; }; f; f", "first\nsecond\n"],
  [
    "return takes the last status, or one modulo 256",
    "f() { false; return; }; f; echo $?; g() { return $1; }; g 300; echo $?; g -1; echo $?",
    "1\n44\n255\n",
  ],
  [
    "return with a word that is no number",
    "f() { return x; echo no; }; f; echo $?",
    { stdout: "2\n", stderr: "memsh: line 1: return: x: numeric argument required\n", exitCode: 0 },
  ],
  [
    "return needs a function",
    "return 3; echo $?",
    {
      stdout: "2\n",
      stderr: "memsh: line 1: return: can only `return' from a function or sourced script\n",
      exitCode: 0,
    },
  ],
  [
    "return leaves loops, but only its own subshell",
    "f() { (return 4); echo $?; while :; do for i in 1; do return 5; done; done; }; f; echo $?",
    "4\n5\n",
  ],
  [
    "recursion keeps locals apart",
    "fib() { local n=$1; ((n<2)) && echo $n || echo $(($(fib $((n-1))) + $(fib $((n-2))))); }; fib 7",
    "13\n",
  ],
  [
    "exit takes the last status, or one modulo 256",
    "(false; exit); echo $?; (exit 257); echo $?; (exit -2); echo $?; (exit x); echo $?",
    { stdout: "1\n1\n254\n2\n", stderr: "memsh: line 1: exit: x: numeric argument required\n", exitCode: 0 },
  ],
  ["the stages of a pipeline are subshells", "v=0; v=1 | v=2; echo 3 | read v; echo $v", "0\n"],
  [
    "lastpipe runs the last stage in the shell",
    "shopt -s lastpipe; seq 3 | while read n; do ((s+=n)); done; echo $s; (exit 4) | read v; echo ${PIPESTATUS[@]}",
    "6\n4 1\n",
  ],
  [
    "pipefail gives the last failure",
    "set -o pipefail; (exit 2) | (exit 3) | true; echo $?; true | true; echo $?",
    "3\n0\n",
  ],
  ["|& pipes stderr too", "{ echo out; echo err >&2; } |& sed 's/^/> /'", "> out\n> err\n"],
  ["a writer ends when its reader has gone", "while :; do echo y; done | head -1; echo ${PIPESTATUS[@]}", "y\n141 0\n"],
  [
    "lines before a syntax error run",
    "echo one\nif then\necho two",
    {
      stdout: "one\n",
      stderr: "memsh: line 2: syntax error near unexpected token `then'\nmemsh: line 2: `if then'\n",
      exitCode: 2,
    },
  ],
  [
    "syntax errors",
    `for s in 'echo (' 'fi' 'a &&' '{ a }' 'a | | b' ';' 'for' 'f() a' '"a' '$(a' 'a >' '( )' 'a;;' '\`a' '\${a'; do bash -c "$s" 2>/dev/null
     printf $?; done; echo`,
    "222222222222222\n",
  ],
]);
