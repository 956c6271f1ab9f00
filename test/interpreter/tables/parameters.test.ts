import { scripts } from "../../support/run.js";

scripts([
  [
    "a colon makes an empty value count as unset",
    'e=; echo "${e-a}|${e:-b}|${u-c}|${e+d}|${e:+f}|${u+g}"',
    "|b|c|d||\n",
  ],
  ["= assigns the default", 'e=; : ${e=a} ${u=b}; echo "[$e][$u]"; : ${e:=c}; echo $e', "[][b]\nc\n"],
  [
    "= assigns to an element",
    "declare -A m; : ${l[2]=x} ${m[k]:=y}; declare -p l m",
    'declare -a l=([2]="x")\ndeclare -A m=([k]="y" )\n',
  ],
  ["= gives the value as its attributes changed it", "declare -u v; declare -i n; echo ${v=abc} ${n=2+3}", "ABC 5\n"],
  [
    "= cannot assign to a positional parameter",
    "(echo ${1=a}); echo $?",
    { stdout: "1\n", stderr: "memsh: line 1: $1: cannot assign in this way\n", exitCode: 0 },
  ],
  [
    "? ends the shell with its message",
    'e=; echo "[${e?fine}]"; echo ${e:?needs a value}; echo unreached',
    { stdout: "[]\n", stderr: "memsh: line 1: e: needs a value\n", exitCode: 1 },
  ],
  [
    "? has a message of its own",
    "(: ${u?}); (: ${u:?})",
    {
      stdout: "",
      stderr: "memsh: line 1: u: parameter not set\nmemsh: line 1: u: parameter null or not set\n",
      exitCode: 1,
    },
  ],
  ["a default is expanded only if it is used", "v=1; : ${v:-$(touch a)} ${u:+$(touch b)} ${u:-$(touch c)}; ls", "c\n"],
  [
    "an unquoted default is split, but for its quoted parts",
    'printf \'<%s>\' ${u:-a b "c d"} "${u:-a b}"; echo',
    "<a><b><c d><a b>\n",
  ],
  ["single quotes in a quoted default are text", "v=1; echo \"${u:-'$v'}\" ${u:-'$v'}", "'1' $v\n"],
  ["a default may hold a brace", 'echo ${u:-\\}} "${u:-"}"}" ${u:-{a}}', "} } {a}\n"],
  [
    "a default may be all the arguments",
    "set -- 'a b' c; printf '<%s>' \"${u:-$@}\" ${1+\"$@\"}; echo",
    "<a b><c><a b><c>\n",
  ],
  ["defaults nest", "c=deep; echo ${a:-${b:-${c:-none}}}", "deep\n"],
  [
    "a default for the arguments",
    'echo "${@-none}" "${*:-none}"; set -- \'\'; echo "[${@-none}] [${@:-none}]"; set -- \'\' \'\'; echo "[${*:-none}]"',
    "none none\n[] [none]\n[ ]\n",
  ],
  ["a length counts characters", "v=año😀; echo ${#v} ${#u}; LC_ALL=C; echo ${#v}", "4 0\n8\n"],
  ["lengths of special parameters", "set -- abc de; echo ${#} ${##} ${#1} ${#@} ${#*} ${#?}", "2 1 3 2 2 1\n"],
  ["ten or more needs braces", "set -- a b c d e f g h i j k; echo $10 ${10} ${11} ${010}", "a0 j k j\n"],
  [
    "prefixes and suffixes, short and long",
    "v=a.b.c; echo ${v#*.} ${v##*.} ${v%.*} ${v%%.*} ${v#z} ${v#}",
    "b.c c a.b a a.b.c a.b.c\n",
  ],
  [
    "a quoted part of a pattern is literal",
    "v='*ab'; p='*'; echo \"${v##$p}|${v##\"$p\"}|${v#\\*}|${v#'*a'}\"",
    "|ab|ab|b\n",
  ],
  [
    "trimming takes sets and extended patterns",
    "shopt -s extglob; v=0012ab; echo ${v##+(0)} ${v%%[[:alpha:]]*} ${v#@(0|00)} ${v%%*([a-z])}",
    "12ab 0012 012ab 0012\n",
  ],
  ["trimming counts characters", "v=éàü; echo ${v#?} ${v%?}", "àü éà\n"],
  [
    "trimming applies to each argument",
    "set -- x.c y.c 'z z.h'; printf '<%s>' \"${@%.c}\" \"${*#?}\"; echo",
    "<x><y><z z.h><.c .c  z.h>\n",
  ],
  [
    "replacing the first, all, the start and the end",
    "v=abab; echo ${v/a/X} ${v//a/X} ${v/#b/X} ${v/#a/X} ${v/%b/X} ${v//b}",
    "Xbab XbXb abab Xbab abaX aa\n",
  ],
  ["a replacement takes the longest match", "v=a1b2c; echo ${v/[0-9]*[0-9]/-} ${v//?/.} ${v/*/all}", "a-c ..... all\n"],
  ["an empty anchored pattern adds text", "l=(a b); echo ${l[@]/#/-I} ${l[@]/%/.o} ${l[@]//}", "-Ia -Ib a.o b.o a b\n"],
  [
    "replacing in an empty or unset value",
    'e=; echo "[${e/*/x}] [${e/#/x}] [${u/#/x}] [${e//a/x}]"',
    "[x] [x] [] []\n",
  ],
  [
    "& in a replacement is the match",
    "v=cat; r='<&>'; echo ${v/a/[&]} ${v/a/\\&} ${v//[ct]/$r} ${v/a/\"$r\"}",
    "c[a]t c&t <c>a<t> c<&>t\n",
  ],
  ["& is plain without patsub_replacement", "shopt -u patsub_replacement; v=cat; echo ${v/a/&}", "c&t\n"],
  ["a backslash from a variable protects &", "v=cat; r='\\&\\\\&'; echo \"${v/a/$r}\"", "c&\\at\n"],
  ["slashes in a pattern and a replacement", "v=/a/b; echo ${v//\\//:} ${v/a/x/y} ${v////_}", ":a:b /x/y/b _a_b\n"],
  [
    "nocasematch applies to replacing",
    "shopt -s nocasematch; v=Banana; echo ${v//b/_} ${v//[N]/_} ${v#b}",
    "_anana Ba_a_a Banana\n",
  ],
  [
    "replacing with extended patterns",
    'shopt -s extglob; v=\'a  b   c\'; echo "${v//+( )/_}" "${v/%@(c|b)/Z}" "${v//!(a)/-}"',
    "a_b_c a  b   Z -\n",
  ],
  ["substrings", 'v=abcdef; echo ${v:2} ${v:2:2} ${v::1} "[${v:9}]" "[${v:1:0}]" "[${v:1:}]"', "cdef cd a [] [] []\n"],
  ["substrings from the end", 'v=abcdef; echo ${v: -2} ${v:(-4):2} ${v:1:-2} "[${v: -9}]"', "ef cd bcd []\n"],
  ["a substring's bounds are arithmetic", "v=abcdef i=1; echo ${v:i+1:i*2} ${v:i++:1}$i ${v:i>1?4:0}", "cd b2 ef\n"],
  [
    "a substring that ends before it starts is an error",
    "v=abc; echo ${v:2:-2}",
    { stdout: "", stderr: "memsh: line 1: -2: substring expression < 0\n", exitCode: 1 },
  ],
  ["substrings count characters", "v=añ😀z; echo ${v:1:2} ${v: -2:1}", "ñ😀 😀\n"],
  [
    "slices of the arguments",
    'set -- a b c d; echo ${@:2} / ${@:2:2} / ${@: -1} / "${*:3}" / ${@:5}; s=("${@:0:2}"); echo ${#s[@]}',
    "b c d / b c / d / c d /\n2\n",
  ],
  [
    "a slice of the arguments takes no negative length",
    "set -- a b c; echo ${@:1:-1}",
    { stdout: "", stderr: "memsh: line 1: -1: substring expression < 0\n", exitCode: 1 },
  ],
  ["changing case", "v='élan vital'; w=LOUD; echo ${v^} ${v^^} ${w,} ${w,,}", "Élan vital ÉLAN VITAL lOUD loud\n"],
  [
    "changing the case of what matches",
    "v=banana; echo ${v^^[an]} ${v^a} ${v^[a-c]} ${v^^?}",
    "bANANA banana Banana BANANA\n",
  ],
  ["swapping case", "v=aBc; echo ${v~} ${v~~}", "ABc AbC\n"],
  ["changing the case of each element", "l=(one two); set -- UP DOWN; echo ${l[@]^} ${@,,}", "One Two up down\n"],
  ["@U, @u and @L", "v=miXed; echo ${v@U} ${v@u} ${v@L}", "MIXED MiXed mixed\n"],
  [
    "@Q quotes for reuse",
    'a="it\'s" b=$\'x\\ty\' e=; echo ${a@Q} ${b@Q} ${e@Q} "[${u@Q}]"',
    "'it'\\''s' $'x\\ty' '' []\n",
  ],
  ["@Q quotes each element", "l=(a 'b c'); set -- '$' ''; echo ${l[@]@Q} ${*@Q}", "'a' 'b c' '$' ''\n"],
  ["@E reads escapes", "v='a\\tb\\x41\\u00e9\\\\'; echo \"${v@E}\"", "a\tbAé\\\n"],
  [
    "@A prints an assignment",
    'v=\'a b\'; declare -ir n=4; l=(x y); echo "${v@A}"; echo "${n@A}"; echo "${l[@]@A}"; echo "${l@A}"',
    "v='a b'\ndeclare -ir n='4'\ndeclare -a l=([0]=\"x\" [1]=\"y\")\ndeclare -a l='x'\n",
  ],
  ["@A of the arguments prints set", "set -- a 'b c'; echo \"${@@A}\"", "set -- 'a' 'b c'\n"],
  [
    "@a lists attributes",
    'declare -ix n=1; declare -A m=([k]=v); l=(1 2); p=; echo "${n@a} ${m@a} ${l[@]@a} [${p@a}]"',
    "ix A a a []\n",
  ],
  [
    "@K and @k list keys with values",
    `l=([1]=a [4]='b c'); declare -A m=(['k 1']=v); echo "\${l[@]@K}"; echo "\${m[@]@K}"
     printf '<%s>' "\${m[@]@k}" "\${l[@]@k}"; echo`,
    '1 "a" 4 "b c"\n"k 1" "v" \n<k 1><v><1><a><4><b c>\n',
  ],
  ["@K of a scalar quotes it", 'v=\'a b\'; echo "${v@K}" "${v@k}"', "'a b' 'a b'\n"],
  [
    "@P expands a prompt",
    'v=\'\\u@\\h:\\w \\W \\$ \\\\ \\101\'; echo "${v@P}"; cd /usr/bin; echo "${v@P}"',
    "user@memsh:~ ~ $ \\ A\nuser@memsh:/usr/bin bin $ \\ A\n",
  ],
  [
    "@P expands variables unless promptvars is off",
    'n=5; v=\'$n $((n+1)) $(echo s)\'; echo "${v@P}"; shopt -u promptvars; echo "${v@P}"',
    "5 6 s\n$n $((n+1)) $(echo s)\n",
  ],
  [
    "@P has control characters and counters",
    "v='\\[\\e\\]\\a\\n\\r\\j \\H \\v \\q'; printf %q \"${v@P}\"; echo",
    "$'\\E\\a\\n\\r0 memsh 5.2 \\\\q'\n",
  ],
  [
    "@P formats times",
    "v='\\t|\\T|\\@|\\A|\\d|\\D{%Y}'; echo \"${v@P}\" | sed -E 's/[0-9]/9/g; s/[AP]M/M/; s/[A-Z][a-z]{2}/W/g'",
    "99:99:99|99:99:99|99:99 M|99:99|W W 99|9999\n",
  ],
  ["an indirect name", "t=val; r=t; set -- p q; n=2; echo ${!r} ${!n} ${!#}", "val q q\n"],
  [
    "an indirect name may be an element or a list",
    "l=(a 'b c'); r='l[1]' all='l[@]' at=@; set -- 1 2; printf '<%s>' \"${!r}\" \"${!all}\" \"${!at}\"; echo",
    "<b c><a><b c><1><2>\n",
  ],
  [
    "operators apply after indirection",
    "t=hello; r=t; n=none; echo ${!r^} ${!r:1:2} ${!r/l/L} ${!n:-dflt} ${!r@Q}; : ${!n:=made}; echo $none",
    "Hello el heLlo dflt 'hello'\nmade\n",
  ],
  [
    "an indirect name must be valid",
    "r='a b'; (echo ${!r}); (echo ${!u}); echo $?",
    {
      stdout: "1\n",
      stderr: "memsh: line 1: a b: invalid variable name\nmemsh: line 1: u: invalid indirect expansion\n",
      exitCode: 0,
    },
  ],
  [
    "names by prefix",
    'zq_b=1 zq_a=2; zq_l=(); IFS=,; printf \'<%s>\' "${!zq_*}" "${!zq_@}" "${!zz@}"; echo',
    "<zq_a,zq_b,zq_l><zq_a><zq_b><zq_l>\n",
  ],
  [
    "a bad substitution drops the rest of its line",
    "echo ${a b}; echo same\necho next $?",
    { stdout: "next 1\n", stderr: "memsh: line 1: ${a b}: bad substitution\n", exitCode: 0 },
  ],
  [
    "other bad substitutions",
    `for e in '\${}' '\${1a}' '\${#v:-x}' '\${v@Z}' '\${v[}' '\${%}'; do (v=1; eval "echo $e") 2>/dev/null || echo "$e"
     done`,
    "${}\n${1a}\n${#v:-x}\n${v@Z}\n${v[}\n${%}\n",
  ],
  [
    "$_ is the last argument of the last command",
    ': a b; echo $_; f() { : in; }; f x y; echo $_; v=1; echo "[$_]"',
    "b\ny\n[]\n",
  ],
  ["$- follows the options", "set -fu; echo $-; set +fu -C; echo $-", "fhuB\nhBC\n"],
  ["$$ is the same in a subshell, and BASHPID is not", "(echo $(($$ == BASHPID))); echo $(($$ == BASHPID))", "0\n1\n"],
  [
    "$! is unset until a job starts",
    'set -u; echo "${!-none}" ${!:-a b} "[${!+set}]" "${!:-$(echo s)}"; : & [[ ${!:-0} -gt 0 ]] && echo ${!:+set}',
    "none a b [] s\nset\n",
  ],
]);
