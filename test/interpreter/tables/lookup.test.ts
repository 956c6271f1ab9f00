import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  [
    "a function comes before a builtin, and command skips it",
    'echo() { builtin echo "fn $*"; }; echo a; command echo b; builtin echo c',
    "fn a\nb\nc\n",
  ],
  [
    "builtin takes only builtins",
    "builtin ls; echo $?; builtin; echo $?",
    { stdout: "1\n0\n", stderr: "memsh: line 1: builtin: ls: not a shell builtin\n", exitCode: 0 },
  ],
  [
    "a missing command is 127, and one that cannot run is 126",
    "nope; echo $?; ./nope; echo $?; touch f; ./f; echo $?; /tmp; echo $?",
    {
      stdout: "127\n127\n126\n126\n",
      stderr:
        "memsh: line 1: nope: command not found\nmemsh: line 1: ./nope: No such file or directory\nmemsh: line 1: ./f: Permission denied\nmemsh: line 1: /tmp: Is a directory\n",
      exitCode: 0,
    },
  ],
  [
    "command_not_found_handle runs in a subshell",
    'command_not_found_handle() { echo "no $1 ($2)"; v=1; return 9; }; nope arg; echo $? ${v-unset}',
    "no nope (arg)\n9 unset\n",
  ],
  [
    "a file without a shebang runs in a new shell",
    "echo 'echo \"$0 $1 ${v-unset}\"' > s; chmod +x s; v=1; ./s a",
    "./s a unset\n",
  ],
  [
    "a shebang names the program and one argument",
    "printf '#!/usr/bin/sed 1d\\nbody\\n' > s; printf '#!/usr/bin/env bash\\necho $#\\n' > t; chmod +x s t; ./s; ./t a b",
    "body\n2\n",
  ],
  ["a shebang whose program is missing", "printf '#!/none/sh\\n' > s; chmod +x s; ./s 2>/dev/null; echo $?", "127\n"],
  ["a binary file does not run", "printf '\\1\\0\\2\\0' > b; chmod +x b; ./b 2>/dev/null; echo $?", "126\n"],
  [
    "PATH is searched in order for what can run",
    "mkdir a b c c/t; echo 'echo a' > a/t; echo 'echo b' > b/t; chmod +x b/t; PATH=c:a:b t; PATH=a t; echo $?",
    { stdout: "b\n126\n", stderr: "memsh: line 1: a/t: Permission denied\n", exitCode: 0 },
  ],
  [
    "an empty entry of PATH is the current directory",
    "echo 'echo here' > t; chmod +x t; PATH=/usr/bin: t; PATH=/none; ls",
    { stdout: "here\n", stderr: "memsh: line 1: ls: command not found\n", exitCode: 127 },
  ],
  [
    "type describes each kind",
    "shopt -s expand_aliases; alias a='b c'; f() { echo 1; }; type a while f cd cat",
    "a is aliased to `b c'\nwhile is a shell keyword\nf is a function\nf () \n{ \n    echo 1\n}\ncd is a shell builtin\ncat is /usr/bin/cat\n",
  ],
  [
    "type -a lists every meaning",
    "PATH=/usr/bin; true() { :; }; type -at true; type -ap true; type -f true",
    "function\nbuiltin\nfile\n/usr/bin/true\ntrue is a shell builtin\n",
  ],
  [
    "type -p and -P give paths",
    "type -p echo cat; type -P echo; type -t none; echo $?; type none",
    { stdout: "/usr/bin/cat\n/usr/bin/echo\n1\n", stderr: "memsh: line 1: type: none: not found\n", exitCode: 1 },
  ],
  [
    "command -v and -V",
    "f() { :; }; command -v f cd if cat none; echo $?; command -V cd cat; command -V none; echo $?",
    {
      stdout: "f\ncd\nif\n/usr/bin/cat\n0\ncd is a shell builtin\ncat is /usr/bin/cat\n1\n",
      stderr: "memsh: line 1: command: none: not found\n",
      exitCode: 0,
    },
  ],
  ["command -p uses a standard PATH", "PATH=/none; command -p seq 1", "1\n"],
  [
    "hash remembers and counts",
    "hash; cat < /dev/null; cat < /dev/null; hash; type cat; hash -t cat; hash -r; hash",
    "hash: hash table empty\nhits\tcommand\n   2\t/usr/bin/cat\ncat is hashed (/usr/bin/cat)\n/usr/bin/cat\nhash: hash table empty\n",
  ],
  [
    "hash -p, -l and -d",
    "hash -p /usr/bin/seq count; count 1; hash -l; hash -d count; hash -t count; hash none; echo $?",
    {
      stdout: "1\nbuiltin hash -p /usr/bin/seq count\n1\n",
      stderr: "memsh: line 1: hash: count: not found\nmemsh: line 1: hash: none: not found\n",
      exitCode: 0,
    },
  ],
  [
    "a remembered path outlasts a new program, until PATH is set",
    `mkdir a b; echo 'echo b' > b/t; chmod +x b/t; PATH=$PWD/a:$PWD/b:$PATH; t; echo 'echo a' > a/t
     chmod +x a/t; t; PATH=$PATH; t`,
    "b\nb\na\n",
  ],
  [
    "enable -n turns a builtin off",
    "enable -n echo; type -t echo; enable -n; enable echo; type -t echo; enable none; echo $?",
    {
      stdout: "file\nenable -n echo\nbuiltin\n1\n",
      stderr: "memsh: line 1: enable: none: not a shell builtin\n",
      exitCode: 0,
    },
  ],
  [
    "enable -s lists the special builtins",
    "enable -s | tr -d '\\n'; echo; enable -a | grep -c 'enable cd'",
    "enable .enable :enable breakenable continueenable evalenable execenable exitenable exportenable readonlyenable returnenable setenable shiftenable sourceenable timesenable trapenable unset\n1\n",
  ],
  [
    "eval joins its arguments and parses them",
    "v='echo a;'; eval $v echo '$((1+1))'; false; eval; echo $?; eval -- 'echo b'",
    "a\n2\n0\nb\n",
  ],
  ["a syntax error in eval is status 2", "eval 'if' 2>/dev/null; echo $?", "2\n"],
  [
    "source takes arguments, and return ends it",
    "echo 'echo $# $1; v=set; return 3; echo no' > s; set -- outer; . ./s a b; echo $? $v $1; source ./s",
    { stdout: "2 a\n3 set outer\n1 outer\n", stderr: "", exitCode: 3 },
  ],
  [
    "source searches PATH first, unless sourcepath is off",
    "mkdir d; echo 'echo path' > d/s; echo 'echo here' > s; PATH=d:$PATH; . s; shopt -u sourcepath; . s",
    "path\nhere\n",
  ],
  [
    "source fails on what it cannot read",
    ". ./none; echo $?; . /tmp; echo $?; . 2>/dev/null; echo $?",
    { stdout: "1\n1\n2\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  ["source reads a pipe", ". <(echo v=1); echo w=2 | { . /dev/stdin; echo $v$w; }", "12\n"],
  [
    "exec with a name or an empty environment",
    "(exec -a other bash -c 'echo $0'); (export v=1; exec -c printenv v); echo $?",
    "other\n1\n",
  ],
  [
    "a failed exec ends the shell, unless execfail is set",
    "(exec nope; echo no); echo $?; shopt -s execfail; exec nope; echo $?",
    {
      stdout: "127\n127\n",
      stderr: "memsh: line 1: exec: nope: not found\nmemsh: line 1: exec: nope: not found\n",
      exitCode: 0,
    },
  ],
  [
    "aliases need expand_aliases, and a later line",
    `alias hi='echo hello'
     hi 2>/dev/null; echo $?; shopt -s expand_aliases; alias yo='echo yo'; yo 2>/dev/null; echo $?
     hi there`,
    "127\n127\nhello there\n",
  ],
  [
    "an alias that ends in a space expands the next word",
    "shopt -s expand_aliases; alias run='echo ' plain=echo w=word\nrun w w; plain w",
    "word w\nw\n",
  ],
  [
    "an alias does not expand itself, or when quoted",
    "shopt -s expand_aliases; alias echo='echo [' a=b b=a\necho x; \\echo y; a 2>/dev/null; 'echo' $?",
    "[ x\ny\n127\n",
  ],
  [
    "an alias may hold syntax",
    "shopt -s expand_aliases; alias twice='for i in 1 2; do' up='tr a-z A-Z |'\ntwice echo n$i; done | up cat",
    "N1\nN2\n",
  ],
  [
    "a function keeps the alias that it was defined with",
    "shopt -s expand_aliases; alias say='echo old'\nf() { v=1 say; echo $(say); }\nalias say='echo old'; f",
    "old\nold\n",
  ],
  [
    "alias prints what can be read back",
    "alias b=\"it's\" a='x y'; alias; alias -p | wc -l; alias a none; echo $?; alias 'a/b=c'",
    {
      stdout: "alias a='x y'\nalias b='it'\\''s'\n2\nalias a='x y'\n1\n",
      stderr: "memsh: line 1: alias: none: not found\nmemsh: line 1: alias: `a/b': invalid alias name\n",
      exitCode: 1,
    },
  ],
  ["unalias removes the named aliases", "alias a=1 b=2 c=3; unalias a c; alias", "alias b='2'\n"],
  ["unalias -a removes all", "alias a=1 b=2; unalias -a; alias; echo $?", "0\n"],
  [
    "unalias reports an unknown name and goes on",
    "alias a=1; unalias none a; echo $?; alias; unalias 2>/dev/null; echo $?",
    { stdout: "1\n2\n", stderr: "memsh: line 1: unalias: none: not found\n", exitCode: 0 },
  ],
  [
    "after unalias the word is a command again",
    "shopt -s expand_aliases; alias seq='echo alias'\nseq 1; unalias seq\nseq 1",
    "alias 1\n1\n",
  ],
  [
    "a builtin may also be a program",
    "env test 1 -lt 2; echo $?; env echo -n a; env pwd; env kill -l 15",
    "0\na/home/user\nTERM\n",
  ],
  [
    "logout needs a login shell",
    "logout; echo $?; bash --noprofile -lc 'logout 4'; echo $?",
    { stdout: "1\n4\n", stderr: "memsh: line 1: logout: not login shell: use `exit'\n", exitCode: 0 },
  ],
  [
    "help knows the builtins",
    "help -s cd | cut -d' ' -f1,2; help nope 2>/dev/null; echo $?; cd --help | head -1 | cut -c-3",
    "cd: cd\n1\ncd:\n",
  ],
  [
    "a syntax error in backquotes fails only the substitution",
    'v=`if`; echo $? "[$v]"',
    { stdout: "2 []\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
]);
