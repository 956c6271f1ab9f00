/** The script finds `count` lines of a kind of input in the file `f`. */
function over(kind, count, script) {
  return (i) => ({ files: { f: i[kind](count) }, script });
}

function edited(i) {
  const a = i.prose(2000);
  return { a, b: a.replace(/^.*\n/gm, (line) => (i.below(50) ? line : `changed ${i.below(1e6)}\n`)) };
}

export const text = {
  "text/grep": over("log", 100_000, "grep -c ' 404 ' f; grep -E 'P(OST|UT) /api/[a-f][a-z]+/[0-9]{3} ' f | wc -l"),
  "text/grep-options": over(
    "prose",
    20_000,
    "grep -iw 'A[a-z]*E' f | wc -l; grep -o 'q[a-z]*' f | wc -l; grep -vc e f",
  ),
  "text/grep-utf8": over("foreignProse", 30_000, "grep -c '日.語' f; grep -i 'ЖЩ' f | wc -l"),
  "text/grep-numbers": over("log", 50_000, "grep -n 404 f | tail -n 1"),
  "text/grep-inverted": over("log", 50_000, "grep -v GET f | wc -l"),
  "text/grep-context": over("log", 50_000, "grep -A2 -B2 /api/a f | wc -l"),
  "text/grep-parts": over("log", 30_000, "grep -oE '[0-9]+(\\.[0-9]+){3}' f | tail -n 1"),
  "text/sed": over("log", 50_000, "sed -E 's|^([0-9.]+) ([A-Z]+)|\\2 \\1|; s/api/v2/g' f | md5sum"),
  "text/sed-script": over("log", 30_000, "sed -n -e '/ 503 /d' -e '/PUT/{s/ /,/2;p;}' f | md5sum"),
  "text/sed-ranges": over("log", 50_000, "sed -n 1000,2000p f | wc -l; sed '1d;$d' f | wc -l"),
  "text/sed-extract": over("log", 30_000, "sed -n 's/.* \\(404\\) .*/\\1/p' f | wc -l"),
  "text/sed-trim": over("prose", 30_000, "sed 's/^ *//; s/ *$//' f | wc -c"),
  "text/sed-transliterate": over("prose", 20_000, "sed y/abc/xyz/ f | tail -n 1"),
  "text/sed-utf8": over("foreignProse", 20_000, "sed 's/[жщ]/_/g' f | md5sum"),
  "text/awk-group": over(
    "log",
    50_000,
    "awk '{ n[$4]++; b[$4] += $5 } END { for (k in n) print k, n[k], b[k] }' f | sort",
  ),
  "text/awk-strings": over(
    "csv",
    20_000,
    `awk -F, '$3 ~ /th$/ { gsub(/[aeiou]/, "", $2); printf "%-9s %s\\n", toupper($2), substr($3, 1, 2) }' f | md5sum`,
  ),
  "text/awk-append": over("prose", 10_000, "awk '{ s = s $1; n += length(s) % 7 } END { print n }' f"),
  "text/awk-loop": (i) => ({ script: `awk 'BEGIN { for (k = 0; k < ${i.size(200_000)}; k++) s += k % 7; print s }'` }),
  "text/top-ten": over(
    "log",
    100_000,
    "cut -d' ' -f1 f | sort | uniq -c | sort -k1,1nr -k2 | head | awk '{ print $1, $2 }'",
  ),
  "text/sort-keys": over("csv", 50_000, "sort -t, -k4,4n -k1,1n f | md5sum"),
  "text/sort-utf8": over("foreignProse", 30_000, "sort -u f | md5sum"),
  "text/tr-wc": over("log", 100_000, "tr 'a-z/' 'A-Z ' < f | wc -w"),
  "text/wc-utf8": over("foreignProse", 50_000, "wc -m < f; wc -w < f; wc -l < f"),
  "text/ends": over("log", 100_000, "head -n 50000 f | tail -n 3; tac f | head -n 2; tail -n +9 f | wc -c"),
  "text/columns": over("csv", 20_000, "cut -d, -f2 f > a; cut -c1-5 f > b; paste a b | md5sum"),
  "text/join-comm": over(
    "csv",
    10_000,
    "sort -t, -k1,1 f > a; grep th a > b; join -t, a b | md5sum; comm -23 a b | wc -l",
  ),
  "text/layout": over("prose", 10_000, "nl f | md5sum; rev f | md5sum; fold -w 20 f | md5sum"),
  "text/table": over("csv", 5000, "column -t -s, f | tail -n 1"),
  "text/tabs": over("csv", 20_000, "tr , '\\t' < f | expand | tail -n 1"),
  "text/split": over("log", 50_000, "split -l 1000 f part; ls | wc -l"),
  "text/diff": (i) => ({ files: edited(i), script: "diff -u a b | grep -c '^[-+][a-z]'" }),
  "text/xargs": over("prose", 3000, "xargs -n 20 echo < f | wc -l"),

  "bytes/sums": over("log", 100_000, "md5sum f; sha1sum f; sha256sum f"),
  "bytes/base64": over("log", 50_000, "base64 f | base64 -d | wc -c"),
  "bytes/dumps": over("csv", 3000, "od -An -tx1 f | md5sum"),
  "bytes/strings": over("log", 20_000, "strings f | wc -l"),
  "bytes/copies": over("log", 100_000, "cat f f > g; tee h < g | cmp - g; wc -c < h"),
  "bytes/gzip": over("log", 30_000, "gzip f; gunzip f.gz; wc -c < f"),

  "stream/seq": (i) => ({ script: `seq ${i.size(100_000)} | grep -v 5 | tr 1 x | cut -c1-4 | uniq | tail -n 1` }),
  "stream/sed-awk": (i) => ({ script: `seq ${i.size(100_000)} | sed s/1/2/ | awk '{ n += $1 % 7 } END { print n }'` }),
};
