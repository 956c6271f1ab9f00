function inTree(count, script) {
  return (i) => ({ files: i.tree(i.size(count)), script });
}

export const files = {
  "files/create": (i) => ({
    script: `for ((k=0; k<${i.size(1000)}; k++)); do mkdir -p t/$((k % 50)); echo $k > t/$((k % 50))/$k; done
      cat t/*/* | wc -l`,
  }),
  "files/temporary": (i) => ({
    files: i.tree(i.size(2000)),
    script: `for ((k=0; k<${i.size(1000)}; k++)); do echo $k > scratch; read -r n < scratch; rm scratch; done; echo $n`,
  }),
  "files/find": inTree(2000, "find src -name '*.ts' | wc -l; find src -type d | wc -l"),
  "files/search": inTree(2000, "grep -rn TODO src | wc -l"),
  "files/list": inTree(2000, "ls -R src | grep -c ts; ls -l src/d1/* | grep -c md"),
  "files/glob": inTree(2000, 'n=0; for f in src/*/*/*.ts; do [ -f "$f" ] && n=$((n+1)); done; echo $n'),
  "files/copy-remove": inTree(2000, "cp -r src b; find b -type f | wc -l; rm -rf b"),
  "files/rename": inTree(1000, 'for f in src/*/*/*.ts; do mv "$f" "${f%.ts}.js"; done; ls src/*/*/*.js | wc -l'),
  "files/attributes": inTree(500, 'for f in src/*/*/*; do touch "$f"; chmod 600 "$f"; stat -c %a "$f"; done | uniq'),
  "files/edit-all": inTree(500, "find src -type f | xargs sed -i s/const/let/; cat src/*/*/* | grep -c ^let"),
  "files/archive": inTree(500, "tar czf a.tgz src; mkdir x; tar xzf a.tgz -C x; find x -type f | wc -l"),
};
