import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  [
    "declare -p shows each attribute",
    `declare -i a=1; declare -rx b=2; declare -l c=X; declare -u d=x; declare -t e; declare -n f=a
     declare -p a b c d e f`,
    'declare -i a="1"\ndeclare -rx b="2"\ndeclare -l c="x"\ndeclare -u d="X"\ndeclare -t e\ndeclare -n f="a"\n',
  ],
  [
    "declare -p of an unknown name fails",
    "v=1; declare -p none v; echo $?",
    { stdout: 'declare -- v="1"\n1\n', stderr: "memsh: line 1: declare: none: not found\n", exitCode: 0 },
  ],
  ["a plus removes an attribute", "declare -xu v=a; declare +xu v; v+=b; declare -p v", 'declare -- v="Ab"\n'],
  [
    "-l and -u replace each other, and change only later values",
    "v=Ab; declare -l v; echo $v; declare -u v; v+=c; declare -p v; declare -c w=word; echo $w",
    'Ab\ndeclare -u v="ABC"\nWord\n',
  ],
  [
    "declare lists by attribute",
    `declare -i zi=1; declare -a za=(1); declare -A zm; declare -r zr=1
     for o in -i -a -A -r; do declare $o | grep ' z'; done`,
    'declare -i zi="1"\ndeclare -a za=([0]="1")\ndeclare -A zm\ndeclare -r zr="1"\n',
  ],
  [
    "declare and set list plain assignments",
    "zs='a b' zl=(1 2) zn=$'\\n'; declare | grep ^z; set | grep ^z",
    "zl=([0]=\"1\" [1]=\"2\")\nzn=$'\\n'\nzs='a b'\nzl=([0]=\"1\" [1]=\"2\")\nzn=$'\\n'\nzs='a b'\n",
  ],
  [
    "a bad name is refused, and the rest are declared",
    "declare 1a=x ok=y a-b; echo $? $ok; export 'p q'; readonly =3",
    {
      stdout: "1 y\n",
      stderr:
        "memsh: line 1: declare: `1a=x': not a valid identifier\nmemsh: line 1: declare: `a-b': not a valid identifier\nmemsh: line 1: export: `p q': not a valid identifier\nmemsh: line 1: readonly: `=3': not a valid identifier\n",
      exitCode: 1,
    },
  ],
  ["an unknown option of declare", "declare -z v 2>/dev/null; echo $?", "2\n"],
  [
    "declare appends",
    "v=a; declare v+=b; declare -i n=1; declare n+=2; export v+=c; declare -a l+=(x); declare -p v n l",
    'declare -x v="abc"\ndeclare -i n="3"\ndeclare -a l=([0]="x")\n',
  ],
  ["typeset is declare", "f() { typeset -i n=1+1; typeset -p n; }; f; echo ${n-gone}", 'declare -i n="2"\ngone\n'],
  [
    "declare -g reaches past a local",
    "f() { local v=in; declare -g v=out; declare -ga l=(1); echo $v; }; f; echo $v $l",
    "in\nout 1\n",
  ],
  [
    "callees see and change their caller's locals",
    "g() { v+=g; }; f() { local v=f; g; echo $v; }; v=top; f; echo $v",
    "fg\ntop\n",
  ],
  [
    "a new local is unset, and declaring it again keeps it",
    "v=out; f() { local v; echo ${v-unset}; v=1; local v; echo $v; }; f",
    "unset\n1\n",
  ],
  [
    "local -I and localvar_inherit take the outer value",
    "declare -i v=4; f() { local -I v; declare -p v; }; f; g() { local v; echo $v; }; shopt -s localvar_inherit; g",
    'declare -i v="4"\n4\n',
  ],
  [
    "local lists the function's variables",
    "f() { local b=2 a=(1) c; local; }; f",
    'declare -a a=([0]="1")\ndeclare -- b="2"\ndeclare -- c\n',
  ],
  [
    "local needs a function",
    "local v=1; echo $?",
    { stdout: "1\n", stderr: "memsh: line 1: local: can only be used in a function\n", exitCode: 0 },
  ],
  [
    "local hides a substitution's status",
    "f() { local a=$(false); echo $?; local b; b=$(false); echo $?; }; f",
    "0\n1\n",
  ],
  ["local - restores the options", "f() { local -; set -fu; echo $-; }; f; echo $-", "fhuB\nhB\n"],
  [
    "a local of an exported name is exported",
    "export v=out; f() { local v=in; printenv v; }; f; printenv v",
    "in\nout\n",
  ],
  [
    "unsetting a local leaves it local",
    "v=out; f() { local v=in; unset v; echo ${v-unset}; v=again; }; f; echo $v",
    "unset\nout\n",
  ],
  [
    "unsetting a caller's local uncovers the outer one",
    "v=out; g() { unset v; }; f() { local v=in; g; echo ${v-unset}; }; f; shopt -s localvar_unset; f",
    "out\nunset\n",
  ],
  [
    "a readonly global cannot be hidden",
    "readonly v=1; f() { local v=2; echo $? $v; }; f",
    { stdout: "1 1\n", stderr: "memsh: line 1: local: v: readonly variable\n", exitCode: 0 },
  ],
  ["a readonly local ends with its function", "f() { local -r v=1; }; f; v=2; echo $v", "2\n"],
  [
    "assigning to a readonly variable drops the line",
    "readonly v=1; v=2; echo same\necho $? $v",
    { stdout: "1 1\n", stderr: "memsh: line 1: v: readonly variable\n", exitCode: 0 },
  ],
  [
    "builtins fail on a readonly variable",
    "readonly v=1; unset v; declare v=2; declare +r v; export v=3; read v <<< 4; printf -v v 5; for v in 6; do :; done; echo $? $v",
    { stdout: "1 1\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "readonly and export list their variables",
    "readonly zr=1; export zx='a\"b' zy; readonly -p | grep ' z'; export -p | grep ' z'; export | grep -c ' z'",
    'declare -r zr="1"\ndeclare -x zx="a\\"b"\ndeclare -x zy\n2\n',
  ],
  [
    "export before a value, and export -n",
    'export v; printenv v || echo none; v=1; printenv v; export -n v; printenv v || echo "kept $v"',
    "none\n1\nkept 1\n",
  ],
  [
    "allexport",
    "set -a; a=1; read b <<< 2; for c in 3; do :; done; ((d=4)); set +a; e=5; printenv a b c d e",
    { stdout: "1\n2\n3\n4\n", stderr: "", exitCode: 1 },
  ],
  [
    "an assignment before a command lasts for it alone",
    "v=old; v=new printenv v; v=new echo $v; f() { echo $v; v=changed; }; v=new f; echo $v",
    "new\nold\nnew\nold\n",
  ],
  [
    "assignments before a command see each other",
    "a=1 b=$a$a printenv b; v=x; v+=y printenv v; echo $v",
    "11\nxy\nx\n",
  ],
  [
    "in POSIX mode it outlasts a special builtin",
    "v=1 :; echo ${v-unset}; set -o posix; v=2 :; w=3 true; echo $v ${w-unset}",
    "unset\n2 unset\n",
  ],
  ["eval and source see it", "echo 'echo $v' > s; v=1 eval 'echo $v'; v=2 . ./s; echo ${v-unset}", "1\n2\nunset\n"],
  [
    "a readonly variable before a command",
    "readonly v=1; v=2 echo ran; echo $?",
    { stdout: "ran\n0\n", stderr: "memsh: line 1: v: readonly variable\n", exitCode: 0 },
  ],
  ["set -k takes assignments from anywhere", "set -k; printenv v v=late", "late\n"],
  [
    "unset prefers the variable to the function",
    "n() { echo fn; }; n=1; unset n; n; unset -v n; n; unset n; type -t n || echo gone",
    "fn\nfn\ngone\n",
  ],
  [
    "unset refuses bad names and mixed options",
    "unset -v 1a; echo $?; unset -fv a; echo $?; unset none; echo $?",
    {
      stdout: "1\n1\n0\n",
      stderr:
        "memsh: line 1: unset: `1a': not a valid identifier\nmemsh: line 1: unset: cannot simultaneously unset a function and a variable\n",
      exitCode: 0,
    },
  ],
  [
    "a reference reads and writes its target",
    "declare -n r=t; r=1; r+=2; echo $t ${!r} ${#r}; unset r; echo ${t-unset}",
    "12 t 2\nunset\n",
  ],
  ["unset -n removes the reference", "t=1; declare -n r=t; unset -n r; echo ${r-unset} $t", "unset 1\n"],
  [
    "a reference to an array",
    "f() { local -n out=$1; out+=(c); out[0]=z; echo ${!out[@]} ${#out[@]}; }; l=(a b); f l; echo ${l[@]}",
    "0 1 2 3\nz b c\n",
  ],
  [
    "a reference to an element",
    "l=(a b); declare -A m; declare -n r='l[1]' k='m[x y]'; r=B; k=1; echo $r; unset r; declare -p l m",
    'B\ndeclare -a l=([0]="a")\ndeclare -A m=(["x y"]="1" )\n',
  ],
  ["references chain", "declare -n a=b b=c; a=end; echo $c ${!a}; [[ -R a && ! -R c ]] && echo yes", "end c\nyes\n"],
  [
    "a reference without a target takes its first value as one",
    "declare -n r; r=t; r=5; declare -p r t",
    'declare -n r="t"\ndeclare -- t="5"\n',
  ],
  ["for moves a reference", "a=1 b=2; declare -n r; for r in a b; do ((r*=10)); done; echo $a $b", "10 20\n"],
  [
    "attributes go through a reference",
    "declare -n r=t; declare -i r=1+1; export r; declare -p t; declare +n r; declare -p r",
    'declare -ix t="2"\ndeclare -- r="t"\n',
  ],
  [
    "bad references are refused",
    "declare -n r=r; declare -n s='a b'; l=(1); declare -n l=x; echo $?",
    {
      stdout: "1\n",
      stderr:
        "memsh: line 1: declare: r: nameref variable self references not allowed\nmemsh: line 1: declare: `a b': invalid variable name for name reference\nmemsh: line 1: declare: l: reference variable cannot be an array\n",
      exitCode: 0,
    },
  ],
  ["a ring of references warns", 'declare -n a=b b=a; echo "[$a]"', { stdout: "[]\n", stderr: A_MESSAGE, exitCode: 0 }],
  [
    "functions are listed by name or in full",
    "b() { :; }; a() { echo hi; }; declare -F; declare -F a; declare -f a; declare -f none; echo $?",
    "declare -f a\ndeclare -f b\na\na () \n{ \n    echo hi\n}\n1\n",
  ],
  [
    "an exported function reaches a child shell",
    "f() { echo \"child $1\"; }; export -f f; bash -c 'f 1'; declare -Fx; export -fn f; bash -c 'type -t f'; echo $?",
    "child 1\ndeclare -fx f\n1\n",
  ],
  [
    "export -f needs a function",
    "export -f none; echo $?; readonly -f none; echo $?",
    {
      stdout: "1\n1\n",
      stderr: "memsh: line 1: export: none: not a function\nmemsh: line 1: readonly: none: not a function\n",
      exitCode: 0,
    },
  ],
  [
    "a readonly function stays",
    "f() { echo one; }; readonly -f f; f() { echo two; }; unset -f f; f; declare -Fr",
    {
      stdout: "one\ndeclare -fr f\n",
      stderr: "memsh: line 1: f: readonly function\nmemsh: line 1: unset: f: cannot unset: readonly function\n",
      exitCode: 0,
    },
  ],
  ["extdebug tells where a function is from", "shopt -s extdebug\nf() { :; }; declare -F f", "f 2 memsh\n"],
]);
