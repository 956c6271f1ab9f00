import { scripts } from "../../support/run.js";

scripts([
  [
    "trimming blanks without a program",
    's=$\' \\t padded text \\n\'; s=${s#"${s%%[![:space:]]*}"}; s=${s%"${s##*[![:space:]]}"}; echo "[$s]"',
    "[padded text]\n",
  ],
  [
    "joining with a separator of several characters",
    "join() { local d=$1 first=$2; shift 2; printf %s \"$first\" \"${@/#/$d}\"; echo; }; join ', ' a 'b c' d; join - one",
    "a, b c, d\none\n",
  ],
  [
    "a parser of long options",
    `set -- --name=x -v --out 'a b' -- -z
     while (($#)); do case $1 in
       --*=*) set -- "\${1%%=*}" "\${1#*=}" "\${@:2}";; --) shift; break;; --*) echo "$1: $2"; shift 2;; *) echo "$1"; shift
     esac; done; echo "$@"`,
    "--name: x\n-v\n--out: a b\n-z\n",
  ],
  [
    "a stack of cleanups",
    `todo=(); trap 'for ((i=\${#todo[@]}-1; i>=0; i--)); do eval "\${todo[i]}"; done' EXIT
     defer() { todo+=("\${*@Q}"); }; defer echo 'first  one'; defer echo "it's last"`,
    "it's last\nfirst  one\n",
  ],
  [
    "stdout and stderr captured apart",
    'f() { echo out; echo err >&2; return 3; }; { e=$(f 2>&1 >&3); s=$?; } 3> o; echo "$(<o) $e $s"',
    "out err 3\n",
  ],
  [
    "the status of a pipeline's first stage, without PIPESTATUS",
    "{ s=$({ { (echo data; exit 4); echo $? >&3; } | tr a-z A-Z >&4; } 3>&1); } 4>&1; echo $s",
    "DATA\n4\n",
  ],
  [
    "a last line without a newline",
    "printf 'a\\nb' | while IFS= read -r l || [[ $l ]]; do echo \"<$l>\"; done",
    "<a>\n<b>\n",
  ],
  ["last newlines kept by a sentinel", "v=$(printf 'a\\n\\n'; echo .); v=${v%.}; echo ${#v}", "3\n"],
  [
    "every match of a regex",
    "s='a=1, bb=22, c=x'; while [[ $s =~ ([a-z]+)=([0-9]+) ]]; do echo ${BASH_REMATCH[@]:1}; s=${s#*\"$BASH_REMATCH\"}; done",
    "a 1\nbb 22\n",
  ],
  [
    "percent-encoding, and back",
    `s='é &/a'; LC_ALL=C
     for ((i=0;i<\${#s};i++)); do c=\${s:i:1}; [[ $c == [a-z] ]] || printf -v c %%%02X "'$c"; o+=$c; done
     echo $o; printf '%b\\n' "\${o//%/\\\\x}"`,
    "%C3%A9%20%26%2Fa\né &/a\n",
  ],
  [
    "comparing versions",
    `newer() {
       local IFS=. i; local -a a=($1) b=($2)
       for i in 0 1 2; do ((d = 10#\${a[i]:-0} - 10#\${b[i]:-0})) && return $((d < 0)); done; return 1
     }
     newer 1.10 1.09.5; echo $?; newer 2 2.0.1; echo $?`,
    "0\n1\n",
  ],
  [
    "a function copied under another name",
    'f() { echo "old $1"; }; eval "orig_$(declare -f f)"; f() { orig_f "wrapped $1"; }; f x',
    "old wrapped x\n",
  ],
  [
    "variables saved and loaded",
    `declare -A m=(['a b']=$'1\\n2'); l=([3]="it's"); declare -p m l > saved; unset m l
     . ./saved; echo "\${m[a b]}" \${!l[@]} \${l[3]}`,
    "1\n2 3 it's\n",
  ],
  [
    "a lock made with noclobber",
    "lock() { (set -C; : > lock) 2>/dev/null; }; lock; echo $?; lock; echo $?; rm lock; lock; echo $?",
    "0\n1\n0\n",
  ],
  [
    "a pool of two jobs",
    "for n in 1 2 3 4; do ((++running > 2)) && wait -n; echo $((n*n)) > r$n & done; wait; cat r? | xargs",
    "1 4 9 16\n",
  ],
  [
    "an empty array under nounset, as old scripts write it",
    "set -u; l=(); n() { echo $#; }; n ${l[@]+\"${l[@]}\"}; l=('' 'a b'); n ${l[@]+\"${l[@]}\"}",
    "0\n2\n",
  ],
  [
    "a script that knows whether it is sourced",
    "echo '(return 0 2>/dev/null) && echo sourced || echo run; [[ $BASH_SOURCE == \"$0\" ]]; echo $?' > s; . ./s; bash s",
    "sourced\n1\nrun\n0\n",
  ],
  [
    "a backtrace from an ERR trap",
    "set -E; trap 'echo \"${FUNCNAME[*]-} $LINENO\"; exit' ERR\ninner() { false; }\nouter() { inner; }\nouter",
    "inner outer main 2\n",
  ],
  [
    "a template filled by a here-document",
    "name='A & B'; t='Dear $name, $((2*3)) \"items\"'; eval \"cat <<END\n$t\nEND\"",
    'Dear A & B, 6 "items"\n',
  ],
  [
    "a loop that reads while its body has another input",
    "seq 2 > f; while read -u3 n; do read answer; echo $n$answer; done 3< f <<< $'y\\nn'",
    "1y\n2n\n",
  ],
  [
    "names with newlines through find and read",
    `touch $'a\\nb' 'c d'; l=()
     while IFS= read -rd '' f; do l+=("\${f#./}"); done < <(find . -type f -print0 | sort -z); declare -p l`,
    "declare -a l=([0]=$'a\\nb' [1]=\"c d\")\n",
  ],
  [
    "all output logged, then restored",
    "exec 3>&1 > >(sed 's/^/log: /' > f); p=$!; echo a; exec >&3 3>&-; wait $p; cat f",
    "log: a\n",
  ],
  [
    "a quicksort through references",
    `qs() {
       local -n a=$1 l=lo$2 h=hi$2; local p=$a x lo$2 hi$2
       ((\${#a[@]} < 2)) && return
       for x in "\${a[@]:1}"; do ((x < p)) && l+=($x) || h+=($x); done
       qs lo$2 x$2; qs hi$2 x$2; a=("\${l[@]}" $p "\${h[@]}")
     }
     n=(5 2 9 1 5 7); qs n _; echo \${n[@]}`,
    "1 2 5 5 7 9\n",
  ],
  [
    "an INI file read into a table",
    `declare -A c; printf '# note\\n[db]\\nurl = a=b c\\n' > f
     while IFS='= ' read -r k v; do case $k in \\[*]) s=\${k:1:-1};; ''|\\#*) ;; *) c[$s.$k]=$v;; esac; done < f
     declare -p c`,
    'declare -A c=([db.url]="a=b c" )\n',
  ],
]);
