// Each command on a small input, many times over, with the counter `k`. The last lines of output are the answer.

const BODIES = {
  base64: 'echo "text $k" | base64 | base64 -d',
  cat: "cat a.txt a.txt",
  cmp: "cmp -s a.txt b.txt; echo $?",
  column: "column -t -s, small.csv",
  comm: "comm -12 sorted sorted",
  cp: "cp a.txt c$k; cp -r src/d1 d$k; echo $k",
  diff: "diff a.txt b.txt | wc -l",
  du: "du -a src | wc -l",
  env: "env N=$k printenv N",
  find: "find src -name 'f1*' -type f | wc -l",
  gzip: "gzip -c a.txt | gunzip -c",
  "head-tail": "head -n 20 a.txt | tail -n 2",
  jq: "echo '{\"a\":[1,'$k']}' | jq -c '.a | map(. + 1)'",
  ln: "ln -s a.txt l$k; readlink l$k",
  ls: "ls -a src",
  mktemp: 'f=$(mktemp); echo $k > "$f"; cat "$f"; rm "$f"',
  nl: "nl small.csv",
  od: "echo $k | od -c",
  paste: "paste -sd+ sorted",
  realpath: "realpath src/d1/../d2 | wc -l",
  rev: "echo abc$k | rev",
  seq: "seq -s, 1 $((k % 20 + 1))",
  sh: "sh -c 'echo $1' x $k",
  sha256sum: "echo $k | sha256sum",
  sort: "sort -t, -k4,4n -k1,1n small.csv",
  split: "split -l 10 a.txt part; cat partab",
  tac: "tac a.txt",
  tar: "tar cf a.tar src/d1; tar tf a.tar | wc -l",
  tee: "echo $k | tee one two",
  timeout: "timeout 5 echo $k",
  uniq: "cut -d, -f3 small.csv | sort | uniq",
  wc: "wc -w < a.txt",
  xargs: "echo a b $k | xargs -n 1 echo",
  xxd: "echo line $k | xxd",
};

export const often = Object.fromEntries(
  Object.entries(BODIES).map(([name, body]) => [
    `often/${name}`,
    (i) => {
      const source = i.source();
      const rows = Array.from({ length: 20 }, (_, n) => `${n},${i.word()},${i.pick(["a", "b"])},${i.below(1000)}\n`);
      return {
        files: {
          ...i.tree(20),
          "a.txt": source,
          "b.txt": source.replace("const", "let"),
          "small.csv": rows.join(""),
          sorted: `${i.words.slice(0, 20).sort().join("\n")}\n`,
        },
        script: `for ((k=0; k<${i.size(200)}; k++)); do ${body}; done | tail -n 3`,
      };
    },
  ]),
);
