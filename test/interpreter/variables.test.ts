import { scripts } from "../support/run.js";

scripts([
  [
    "sparse arrays",
    "a=([2]=b [7]=c); a+=(d); unset 'a[7]'; declare -p a; echo ${a[-1]} ${a[@]:3}",
    'declare -a a=([2]="b" [8]="d")\nd d\n',
  ],
  [
    "associative arrays list in bash's order",
    "declare -A m=([one]=1 [two]=2 [three]=3); echo ${!m[@]}",
    "two three one\n",
  ],
  ["attributes", "declare -i n=2*3; n+=1; declare -u u=abc; echo $n $u", "7 ABC\n"],
  ["readonly", "readonly r=1; r=2; echo same\nunset r; echo $? $r", { stdout: "1 1\n" }],
  ["scope is dynamic", "g() { echo $v; v=3; }; f() { local v=2; g; echo $v; }; v=1; f; echo $v", "2\n3\n1\n"],
  ["declare -g reaches past a local", "f() { local v=1; declare -g v=2; echo $v; }; f; echo $v", "1\n2\n"],
  [
    "a list is added after the last element, with the array's attributes",
    'a=(1); a+=("${a[@]}" x); a+=(y); (a+=(z)); b=s; b+=(t); declare -i c; c+=(2*3); echo ${a[@]} ${!a[@]} ${b[@]} $c',
    "1 1 x y 0 1 2 3 s t 6\n",
  ],
  ["namerefs", "f() { local -n r=$1; r+=(z); }; a=(y); f a; echo ${a[@]}", "y z\n"],
  ["a binding lasts one command", "v=1; v=2 printenv v; echo $v; printenv v || echo private", "2\n1\nprivate\n"],
  ["a binding becomes the local of its name", "f() { local v; echo $v; }; v=1 f", "1\n"],
  [
    "a subshell's changes stay inside",
    "a=(1); f() { :; }; (a[0]=2; unset -f f; cd /); echo $a $PWD; type -t f",
    "1 /home/user\nfunction\n",
  ],
  ["a job sees the values from when it started", "a=(1); { sleep 0.01; echo $a; } & a[0]=2; wait", "1\n"],
  ["export -f", "f() { echo \"in $1\"; }; export -f f; bash -c 'f child'", "in child\n"],
  [
    "an imported function runs nothing after its body",
    "env 'BASH_FUNC_f%%=() { :; }; echo bad' bash -c 'echo ok'",
    { stdout: "ok\n" },
  ],
  ["a seeded RANDOM is bash's", "RANDOM=42; echo $RANDOM $RANDOM", "17772 26794\n"],
  ["the call stack", "f() { echo ${FUNCNAME[@]} $LINENO ${BASH_LINENO[0]}; }\nf", "f main 1 2\n"],
  ["nounset", "set -u; echo ${a[@]} ${u-}; echo $u; echo no", { stdout: "\n", exitCode: 1 }],
  [
    "declare -f",
    "f() { if a; then b >x; elif c; then :; fi; for i in 1; do d & done; }; declare -f f",
    "f () \n{ \n    if a; then\n        b > x;\n    else\n        if c; then\n            :;\n        fi;\n    fi;\n    for i in 1;\n    do\n        d &\n    done\n}\n",
  ],
]);
