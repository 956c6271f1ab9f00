// Whole jobs, of several commands each. They write only below a folder of their own, so they can be repeated in one shell.

const CONFIG = "[server]\nhost = example.test\nport = 8080\n\n[log]\n# how much\nlevel = warn\n";

function small(script) {
  return (i) => ({
    files: { ...i.tree(30), "app.ini": CONFIG, "web.log": i.log(60), "sales.csv": i.csv(40), "items.json": i.json(20) },
    script,
  });
}

function large(name, make, script) {
  return (i) => ({ files: { [name]: make(i) }, script });
}

const IN_SCRATCH = "out=$(mktemp -d); trap 'rm -r \"$out\"' EXIT";

export const tasks = {
  "task/read-config": small(`while IFS=' =' read -r key value; do
      case $key in '['*) section=\${key//[][]} ;; '' | '#'*) ;; *) echo "\${section^^}_\${key^^}=$value" ;; esac
    done < app.ini`),
  "task/survey": small("ls src | head -n 5; find src -name '*.md' | wc -l; wc -l src/d1/*/* | tail -n 1"),
  "task/find-uses": small("grep -rnw TODO src | cut -d: -f1,2 | sort | head; grep -c GET web.log"),
  "task/rename": small(`(${IN_SCRATCH}; cp -r src "$out"; grep -rl TODO "$out" | xargs sed -i s/TODO/DONE/
    diff -r src "$out/src" | grep -c '^>')`),
  "task/top-errors": small("awk '$4 >= 400 { print $4, $2 }' web.log | sort | uniq -c | sort -k1,1nr -k2 | head -n 3"),
  "task/report": small(
    `awk -F, '{ sum[$3] += $4 } END { for (r in sum) printf "%-6s %5d\\n", r, sum[r] }' sales.csv | sort`,
  ),
  "task/query-json": small("jq -r 'map(select(.amount > 500)) | sort_by(.name)[] | [.id, .name] | @tsv' items.json"),
  "task/release": small(`(${IN_SCRATCH}; tar -czf "$out/r.tgz" src app.ini; tar -tzf "$out/r.tgz" | sort | sha256sum)`),
  "task/options": small(`main() { local OPTIND option count=1 names=()
      while getopts n:v option; do case $option in n) count=$OPTARG ;; v) names+=(verbose) ;; esac; done
      shift $((OPTIND - 1)); printf '%s x%d\\n' "\${names[*]} $*" "$count"; }; main -v -n 3 a b`),
  "task/scaffold": small(`(${IN_SCRATCH}; cd "$out"; mkdir -p lib/{a,b} bin; for n in lib/{a,b}/index.js bin/run; do
      cat > $n <<< "// $(basename $n)"; done; chmod +x bin/run; find . -type f -perm -u+x; cat lib/*/*)`),

  "bulk/visitors": large("f", (i) => i.log(100_000), "cut -d' ' -f1 f | sort -u | wc -l"),
  "bulk/slow-paths": large("f", (i) => i.log(100_000), "grep -v ' 200 ' f | sort -k5,5nr -k3 | head -n 20 | md5sum"),
  "bulk/anonymise": large("f", (i) => i.log(100_000), "sed -E 's/^([0-9]+\\.[0-9]+)\\.[0-9.]+/\\1.0.0/' f | cksum"),
  "bulk/pivot": large(
    "f",
    (i) => i.csv(150_000),
    `awk -F, '{ t[$2 "," $3] += $4 } END { for (k in t) print k, t[k] }' f | sort | cksum`,
  ),
  "bulk/words": large("f", (i) => i.prose(50_000), "tr ' ' '\\n' < f | sort | uniq -c | sort -k1,1nr -k2 | head -n 5"),
  "bulk/extract": large("f", (i) => i.log(100_000), "grep -oiE '/API/[a-z]+' f | sort -u | wc -l"),
  "bulk/join": large(
    "f",
    (i) => i.csv(50_000),
    "join -t, <(cut -d, -f1,2 f | sort -t, -k1,1) <(cut -d, -f1,4 f | sort -t, -k1,1) | cksum",
  ),
  "bulk/compare": large("f", (i) => i.prose(50_000), "sed '0~997s/a/A/' f | diff -U0 f - | grep -c '^[-+][a-zA-Z]'"),
  "bulk/round-trip": large("f", (i) => i.log(60_000), "gzip < f | base64 | base64 -d | gunzip | sha1sum"),
  "bulk/read-rows": large(
    "f",
    (i) => i.csv(20_000),
    `(declare -A t; while IFS=, read -r _ _ region n; do ((t[$region] += n)); done < f; echo "\${t[east]} \${t[west]}")`,
  ),
};
