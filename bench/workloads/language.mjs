/** `body` runs `count` times with the counter `k`, between `before` and `after`. */
function loop(count, before, body, after) {
  return (i) => ({ script: `${before}\nfor ((k=0; k<${i.size(count)}; k++)); do ${body}; done\n${after}` });
}

function characters(unit) {
  return (i) => ({
    script: `s=; for ((k=0; k<${i.size(1000)}; k++)); do s+=${unit}; done
      n=0; for ((k=0; k<\${#s}; k++)); do [[ \${s:k:1} == a ]] && ((n++)); done; echo $n`,
  });
}

export const language = {
  "language/arithmetic": loop(30_000, "s=1", "s=$(( (s * 31 + k) % 999983 ))", "echo $s"),
  "language/wide-integers": loop(10_000, "s=1", "s=$(( s * 6364136223846793005 + 1442695040888963407 ))", "echo $s"),
  "language/tests": loop(10_000, "n=0", 'if [ $((k % 3)) -eq 0 ] && [ "$k" != 9 ]; then n=$((n+1)); fi', "echo $n"),
  "language/case": loop(10_000, "n=0", "case f$k.txt in *7.txt|*3?.*) ((n++));; f1*) ((n+=2));; esac", "echo $n"),
  "language/regex": loop(
    2000,
    "n=0",
    "[[ v1.$k.3 =~ ^v([0-9]+)\\.([0-9]+) ]] && n=$((n + ${BASH_REMATCH[2]}))",
    "echo $n",
  ),
  "language/functions": loop(8000, "add() { local a=$1 b=$2; r=$((a+b)); }; r=0", "add $r $k", "echo $r"),
  "language/recursion": loop(
    2,
    "fib() { if (( $1 < 2 )); then echo $1; else echo $(( $(fib $(($1-1))) + $(fib $(($1-2))) )); fi; }",
    "fib 12",
    "",
  ),
  "language/subshells": loop(3000, "x=0", "( x=$k; : $x ); y=$(echo $k)", "echo $x $y"),
  "language/eval": loop(3000, "", 'eval "v$((k % 50))=$k"', "echo $v7"),
  "language/strings": loop(
    5000,
    "n=0",
    "p=/srv/app$k/log-$k.tar.gz; b=${p##*/}; b=${b//-/_}; b=${b%.gz}; b=${b^^}; n=$((n+${#b}))",
    "echo $n $b",
  ),
  "language/printf": loop(5000, "{", "printf '%-8s %05d %x %.2f\\n' n$k $k $k $k.5", "} | md5sum"),
  "language/here-documents": loop(2000, "", 'read -r a b <<< "$k x"; cat > f <<EOF\n$a $b\nEOF\n:', "cat f"),
  "language/arrays": loop(
    5000,
    "declare -A m; a=()",
    'a+=("k$((k % 500))"); w=${a[k]}; m[$w]=$(( ${m[$w]:-0} + 1 ))',
    "echo ${#a[@]} ${#m[@]} ${m[k7]}",
  ),
  "language/append-string": loop(10_000, "s= t=", 's+="line $k "; t="$t$k"', "echo ${#s} ${#t}"),
  "language/append-file": loop(5000, "", "echo line $k >> f", "wc -c < f"),
  "language/characters": characters("abcde"),
  "language/characters-utf8": characters("aé日🙂z"),
  "language/shift": (i) => ({
    script: `set -- $(seq ${i.size(5000)}); n=0; while (( $# )); do n=$((n + $1)); shift; done; echo $n`,
  }),
  "language/braces": (i) => ({ script: `echo {a..j}{1..${i.size(2000)}}.txt | wc -c` }),
  "language/read": (i) => ({
    files: { f: i.csv(5000) },
    script: "t=0; while IFS=, read -r id name region n; do [[ $region == *th ]] && t=$((t+n)); done < f; echo $t",
  }),
  "language/splitting": (i) => ({
    files: { f: i.prose(3000) },
    script: "mapfile -t a < f; n=0; for w in $(cat f); do n=$((n + ${#w})); done; echo ${#a[@]} $n",
  }),
  "language/getopts": loop(
    2000,
    "f() { local OPTIND=1 o; while getopts ab: o; do r=$OPTARG; done; }",
    "f -b $k -a",
    "echo $k",
  ),
  "language/fd-substitution": loop(500, "", "read x < <(echo $k)", "echo $x"),
  "language/jobs": loop(500, "", "echo $k > f$k &\n:", "wait; cat f7"),
  "language/source": loop(1000, "echo 'x=$((x + 1))' > lib.sh", ". ./lib.sh", "echo $x"),
  "language/traps": loop(2000, "n=0; trap 'n=$((n + 1))' ERR", "false", "echo $n"),
  "language/references": loop(4000, "f() { local -n r=$1; r=$2; }", "f v $k; p=v; w=${!p}", "echo $w"),
  "language/read-array": loop(3000, "", 'IFS=: read -ra p <<< "a:b:$k:d"', "echo ${p[2]}"),
  "language/defaults": loop(8000, "", "x=${none:-d$k}; y=${x:+yes}; : ${z:=1}", "echo $x $y $z"),
  "language/directories": loop(2000, "mkdir -p a/b", "cd a/b; cd ../..", "ls"),
  "language/descriptors": loop(3000, "exec 3>out", "echo $k >&3; echo x >/dev/null 2>&1", "exec 3>&-; wc -l < out"),
  "language/look-ups": loop(3000, "", "command -v ls >/dev/null && type -t cd >/dev/null && n=$k", "echo $n"),
  "language/long-script": (i) => ({
    // Each run has a text of its own, so that no cache of parsed scripts helps.
    scripts: [(run) => `# ${run}\n${'x=$((x + 1)); if [ $x -gt 5 ]; then y="a $x"; fi\n'.repeat(i.size(1000))}echo $y`],
  }),
};
