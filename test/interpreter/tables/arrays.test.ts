import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  [
    "an array without a subscript is its first element",
    "l=(a b); echo $l ${#l}; l=z; l+=y; echo ${l[@]}",
    "a 1\nzy b\n",
  ],
  [
    "a scalar is an array of one",
    'v=s; echo ${v[0]} ${#v[@]} ${!v[@]} "[${v[1]}]"; v[2]=t; declare -p v',
    's 1 0 []\ndeclare -a v=([0]="s" [2]="t")\n',
  ],
  [
    "subscripts in a list move the position",
    "l=(a [5]=b c [1]=d [5]+=e); declare -p l",
    'declare -a l=([0]="a" [1]="d" [5]="be" [6]="c")\n',
  ],
  [
    "appending goes after the last index",
    "l=([3]=a); l+=(b c); l+=([0]=z); declare -p l",
    'declare -a l=([0]="z" [3]="a" [4]="b" [5]="c")\n',
  ],
  [
    "negative subscripts count from the last index",
    "l=([2]=a [6]=b); echo ${l[-1]} ${l[-5]}; l[-2]=c; unset 'l[-1]'; declare -p l",
    'b a\ndeclare -a l=([2]="a" [5]="c")\n',
  ],
  [
    "a subscript before the start",
    'l=(a); echo "[${l[-3]}]"; l[-3]=x\necho $?',
    {
      stdout: "[]\n1\n",
      stderr: "memsh: line 1: l: bad array subscript\nmemsh: line 1: l[-3]: bad array subscript\n",
      exitCode: 0,
    },
  ],
  [
    "subscripts are arithmetic",
    "i=1; l[i+1]=a; l[ i * 4 ]=b; l[word]=c; l[$(echo 7)]=d; declare -p l",
    'declare -a l=([0]="c" [2]="a" [4]="b" [7]="d")\n',
  ],
  [
    "a very large index",
    "l[2**40]=far; l+=(next); l[1]=near; echo ${!l[@]} ${l[-1]}",
    "1 1099511627776 1099511627777 next\n",
  ],
  [
    "counts and lengths",
    "l=(one '' [9]=three); echo ${#l[@]} ${#l[*]} ${#l[9]} ${#l[4]} ${#l[-1]} ${#u[@]}",
    "3 3 5 0 5 0\n",
  ],
  [
    "slices go by index, and count elements",
    "l=([1]=a [5]=b [6]=c [9]=d); echo ${l[@]:2:2} / ${l[@]:6} / ${l[@]: -4} / ${l[@]:20} / ${l[@]::1}",
    "b c / c d / c d / / a\n",
  ],
  ["a substring of an element", "l=(abc defg); echo ${l[1]:1:2} ${l[0]^^} ${l[1]/e/E}", "ef ABC dEfg\n"],
  [
    "[*] joins with IFS",
    'l=(a b); IFS=/; printf \'<%s>\' "${l[*]}" "${l[@]}" "${!l[*]}" "${l[*]^}"; echo',
    "<a/b><a><b><0/1><A/B>\n",
  ],
  ["a list may refer to the old value", 'l=(a b); l=("${l[1]}" "${l[@]}"); echo ${l[@]}', "b a b\n"],
  [
    "a list may span lines with comments",
    "l=(\n  a # first\n  'b c'\n); declare -p l",
    'declare -a l=([0]="a" [1]="b c")\n',
  ],
  [
    "unsetting an element, all elements and the array",
    "l=(a b c); unset 'l[1]'; declare -p l; unset 'l[@]'; declare -p l; unset l; echo ${l+set}",
    'declare -a l=([0]="a" [2]="c")\ndeclare -a l=()\n\n',
  ],
  [
    "an empty array counts as unset",
    'l=(); echo "${l[@]-none} ${l[@]+some}|"; l=(\'\'); echo "${l[@]-none}|${l[@]:-empty}"',
    "none |\n|empty\n",
  ],
  [
    "nounset allows an empty array, but no missing element",
    'set -u; l=(); echo "${l[@]}" ${#l[@]}; echo ${l[0]}',
    { stdout: "0\n", stderr: "memsh: line 1: l[0]: unbound variable\n", exitCode: 1 },
  ],
  [
    "a list cannot go into an element",
    "l[0]=(a b); echo same\necho $?",
    { stdout: "1\n", stderr: "memsh: line 1: l[0]: cannot assign list to array member\n", exitCode: 0 },
  ],
  [
    "a subshell changes its own copy",
    "l=(a b); declare -A m=([k]=1); (l[0]=z; m[k]=2; unset 'l[1]'); { l+=(c); m[j]=3; } & wait; declare -p l m",
    'declare -a l=([0]="a" [1]="b")\ndeclare -A m=([k]="1" )\n',
  ],
  ["an array is not exported", "export l=(a b); printenv l; echo $?", "1\n"],
  [
    "declare prints odd elements so that they read back",
    "l=('a\"b' '$x' $'n\\nl' '\\' '`'); declare -p l",
    'declare -a l=([0]="a\\"b" [1]="\\$x" [2]=$\'n\\nl\' [3]="\\\\" [4]="\\`")\n',
  ],
  [
    "declare reads a list from a string",
    "declare -a l='(a \"b c\")'; s='(x y)'; declare -a m=$s; declare v=$s; declare -p l m v",
    'declare -a l=([0]="a" [1]="b c")\ndeclare -a m=([0]="x" [1]="y")\ndeclare -- v="(x y)"\n',
  ],
  [
    "keys are text",
    'declare -A m; k=1+1; m[$k]=a; m[k]=b; m[02]=c; echo ${m[1+1]} ${m[k]} "[${m[2]}]" ${#m[@]}',
    "a b [] 3\n",
  ],
  [
    "keys are listed in bash's order",
    "declare -A m=([one]=1 [two]=2 [three]=3 [four]=4 [z]=5); echo ${!m[@]}; echo ${m[@]}",
    "four z two three one\n4 5 2 3 1\n",
  ],
  [
    "the order holds as a table grows",
    "declare -A m; for i in {1..1500}; do m[k$i]=; done; echo ${!m[@]} | cksum",
    "3480532500 7893\n",
  ],
  [
    "odd keys",
    "declare -A m; for k in 'a b' ']' '*' '$x' '\"' @; do m[$k]=1; done; declare -p m",
    'declare -A m=(["*"]="1" ["\\""]="1" ["]"]="1" ["@"]="1" ["a b"]="1" ["\\$x"]="1" )\n',
  ],
  [
    "an odd key can be unset",
    "declare -A m=(['a]']=1 ['$x']=2 [b]=3); k='a]'; unset 'm[$k]'; k='$x'; unset 'm[$k]'; declare -p m",
    'declare -A m=([b]="3" )\n',
  ],
  [
    "an empty key is refused",
    "declare -A m; k=; m[$k]=1\necho $? ${#m[@]}",
    { stdout: "1 0\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "a list of alternating keys and values",
    "declare -A m=(a 1 b 2 c); declare -p m",
    'declare -A m=([c]="" [b]="2" [a]="1" )\n',
  ],
  [
    "appending to a table and its values",
    "declare -A m=([a]=1); m+=([b]=2 [a]+=x); m[b]+=y; m=zero; declare -p m",
    'declare -A m=([0]="zero" [b]="2y" [a]="1x" )\n',
  ],
  [
    "a value without a key among keyed ones",
    "declare -A m=([a]=1 stray); declare -p m",
    { stdout: 'declare -A m=([a]="1" )\n', stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "one kind of array does not become the other",
    "l=(a); declare -A l; declare -A m; declare -a m; declare +a l; echo $?",
    {
      stdout: "1\n",
      stderr:
        "memsh: line 1: declare: l: cannot convert indexed to associative array\nmemsh: line 1: declare: m: cannot convert associative to indexed array\nmemsh: line 1: declare: l: cannot destroy array variables in this way\n",
      exitCode: 0,
    },
  ],
  ["a scalar becomes key 0", "v=s; declare -A v; declare -p v", 'declare -A v=([0]="s" )\n'],
  [
    "-v asks about an element",
    `l=([1]=a); declare -A m=([k]=); for n in l 'l[1]' 'l[@]' 'l[-1]' 'm[k]' 'm[j]' m; do [[ -v $n ]]
     printf $?; done; echo`,
    "1000011\n",
  ],
  [
    "a readonly array refuses every change",
    "readonly -a l=(a); (l[1]=b); (l+=(c)); unset 'l[0]'; echo ${l[@]}",
    {
      stdout: "a\n",
      stderr:
        "memsh: line 1: l: readonly variable\nmemsh: line 1: l: readonly variable\nmemsh: line 1: unset: l: cannot unset: readonly variable\n",
      exitCode: 0,
    },
  ],
  [
    "a local array hides the outer one",
    "l=(out); f() { local -a l; l+=(in); local -A m=([k]=v); declare -p l m; }; f; declare -p l",
    'declare -a l=([0]="in")\ndeclare -A m=([k]="v" )\ndeclare -a l=([0]="out")\n',
  ],
  [
    "case attributes apply to elements",
    "declare -au l=(a b); l+=(c); declare -Al m=([K]=V); declare -p l m",
    'declare -au l=([0]="A" [1]="B" [2]="C")\ndeclare -Al m=([K]="v" )\n',
  ],
  [
    "a declared array has no value yet",
    "declare -a l; declare -A m; declare n[3]; declare -p l m n",
    "declare -a l\ndeclare -A m\ndeclare -a n\n",
  ],
  [
    "declare assigns an element",
    "declare l[2]=x 'l[1+2]=y'; declare -A m; declare 'm[a b]=z'; declare -p l m",
    'declare -a l=([2]="x" [3]="y")\ndeclare -A m=(["a b"]="z" )\n',
  ],
  [
    "an empty or starred subscript cannot be assigned",
    "(l[]=a); (l[*]=a); read 'l[@]' <<< a; echo $? ${#l[@]}",
    { stdout: "1 0\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "a scalar has only element 0 to unset",
    "v=s; unset 'v[1]'; echo $? $v; unset 'v[0]'; echo ${v-gone}",
    { stdout: "1 s\ngone\n", stderr: "memsh: line 1: unset: v: not an array variable\n", exitCode: 0 },
  ],
  [
    "the length of an element before the start",
    "l=(a); echo ${#l[-5]}",
    { stdout: "", stderr: A_MESSAGE, exitCode: 1 },
  ],
  ["a slice of a table", "declare -A m=([a]=1 [b]=2 [c]=3); echo ${m[@]:1:2} / ${m[@]: -1}", "3 2 / 1\n"],
  ["a reference to all elements", "l=(a b); declare -n r='l[@]'; echo \"$r\"", "a b\n"],
  [
    "an operator with a command in it applies to each element",
    "l=(ab cb); echo ${l[@]/$(echo b)/$(sleep 0; echo X)} ${l[@]%$(echo b)}",
    "aX cX a c\n",
  ],
]);
