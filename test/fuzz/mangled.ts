import fc from "fast-check";
import { quoted, rule } from "./grammar.js";

const SPLINTERS = [
  ..."\\'\"(){}[]<>|&;:,.*?+-^$#%@!~=/ \n\té😀09ae",
  ...["-1", "99999999999999999999", "4294967296", "1e999", "0x", "__proto__", "[:", "\\u", "\\x", "\ufeff"],
];

const edits = fc.array(fc.tuple(fc.nat(3), fc.noBias(fc.nat(9999)), fc.noBias(fc.constantFrom(...SPLINTERS))), {
  minLength: 1,
  maxLength: 3,
});

/** One of `samples`, with a few characters inserted, replaced, dropped or repeated. */
export function mangled(samples: string[]): fc.Arbitrary<string> {
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, changes]) => {
    const letters = [...sample];
    for (const [kind, place, splinter] of changes) {
      const at = place % (letters.length + 1);
      if (kind < 2) letters.splice(at, kind, splinter);
      else if (kind === 2) letters.splice(at, 1 + (place % 3));
      else letters.splice(at, 0, ...letters.slice(at, at + 4));
    }
    return letters.join("");
  });
}

export const REPOSITORY =
  "git init -q; echo a >f; git add f; git -c user.name=a -c user.email=a@b commit -qm one; git tag v1";

/** For each parser, a script that gives it `$X`, and well-formed values of `$X`. */
const TEXTS: Record<string, [script: string, samples: string[]]> = {
  syntax: [
    'bash -n -c "$X"; eval "f() { $X\n}" && declare -f f',
    rule`for a in b "§{c:-d}"; do case $a in (x|y) echo $((1+2));; esac; done ¦ cat <<E | [[ a =~ (b) ]]↵$(x)↵E ¦ a=([1]=b) c+=$'\n' d 2>&1 <(e)`,
  ],
  arithmetic: ['a=(1 2); echo $((X)); let "$X"', rule`(1+2)*3**2 % 5 ¦ x=16#ff, x>>=2, x?a[1]++:~0 ¦ 1<<3 || 07/2`],
  braces: ['eval "echo $X" | head -c 999', rule`a{b,c{1..3}}d ¦ {01..10..3}{z..w}`],
  expansion: [
    's=abc a=(x y); eval "echo $X"',
    rule`§{s:1:2} §{a[@]/x/y} ¦ §{!a[@]} §{#s} §{s@Q} ¦ "§{u:-$'\x41'}" §{s^^[a]} ~+`,
  ],
  test: [
    'set -f; test $X; echo $?; eval "[[ $X ]]"',
    rule`( 1 -lt 2 -a ! -z a ) -o -f x ¦ a == a* && -v b[1] ¦ a =~ ^(a|b){1,2}$`,
  ],
  printf: [
    'printf "$X" 1 -2.5 abc | head -c 999; printf "%d %f %b" "$X" "$X" "$X"',
    rule`%-5d|%+.2f|%3s\n ¦ %*d %q \x41\u00e9\101 ¦ %(%F)T %#x %a %c ¦ 0x1.8p3`,
  ],
  regex: [
    'for o in G E P; do echo aab1 | grep -o$o -e "$X"; done; echo aab1 | rg -e "$X"',
    rule`^(a|b){1,2}[[:digit:]a-c]+\1$ ¦ \(a*\)\{2\}\b ¦ (?<n>a+?)(?=b)\K\p{L}\x{41}(?i:c)`,
  ],
  glob: [
    'shopt -s extglob globstar; : >ab; echo $X; [[ ab == $X ]]; find . -name "$X"',
    rule`@(a|b)*([[:alpha:]])?(x) ¦ **/[!x-z]!(c)`,
  ],
  sed: [
    "printf 'a\\nb\\n' | sed -e \"$X\" | head -c 999",
    rule`1,/b/{s/\(a\)/\U\1/2gp;y/ab/cd/};$!N ¦ 0~2a\↵x↵/a/I,+1bz;l 5;:z;q1 ¦ s|a|\x41\o101\cA|`,
  ],
  awk: [
    'echo a 1 | awk "$X" | head -c 999',
    rule`function f(a){return a^2} $2>0{printf "%5.1f %c\n",f($2),65} ¦ {a[1][2]=$1; $3=substr($0,1,2); n=split($0,b,/ /); NF=2; print $(1), n in b} ¦ BEGIN{FIELDWIDTHS="1 2:1"; print strftime("%F",1), lshift(1,2), mktime("2020 1 1 0 0 0")}`,
  ],
  bc: [
    'echo "$X" | bc -l | head -c 999',
    rule`scale=5; sqrt(2)*3^2%7 ¦ define f(x){auto a[]; a[1]=x; return a[1]/3}; obase=16; f(10) ¦ ibase=2; if (1<10) print "a\n", l(10)`,
  ],
  expr: ["set -f; expr $X", rule`( 1 + 2 ) * 3 % 2 | 0 ¦ abc : a\(.\) ¦ substr abc 1 2 = index a b`],
  find: [
    "set -f; : >a; find . $X",
    rule`-maxdepth 1 ( -name a -o -size -1k ) -printf %5p%TY%m\n ¦ -perm /u+w -mtime -1 -regex .*a -newermt 2020-01-01 -exec echo {} +`,
  ],
  date: [
    'date -d "$X" +%F; date -d @1 "+$X" | head -c 999; TZ=$X date -d @1',
    rule`2024-02-29T10:20:30.5+02:00 ¦ 3 Jan 2020 5pm 2 days ago ¦ @1700000000 ¦ %-d %10N %:z %_5H ¦ EST5EDT,M3.2.0/2,M11.1.0`,
  ],
  patch: [
    "printf 'a\\nb\\n' >f; echo \"$X\" >p; patch -f f p; git apply p",
    rule`--- a/f↵+++ b/f↵@@ -1,2 +1,2 @@↵ a↵-b↵+c ¦ *** f↵--- f↵***************↵*** 1,2 ****↵  a↵! b↵--- 1,2 ----↵  a↵! c ¦ 2c2↵< b↵---↵> c ¦ diff --git a/f b/g↵old mode 100644↵new mode 100755↵rename from f↵rename to g`,
  ],
  yq: [
    "echo 'a: [1, {b: x}]' | yq \"$X\" | head -c 999",
    rule`.a[1].b |= sub("x", "y") | .a[0:1] ¦ .. | select(tag == "!!int") as $v | {"k": $v * 2} ¦ with(.a; .[0] += 1) | to_entries | sort_by(.key)`,
  ],
  yaml: [
    'for p in yaml json xml toml csv props; do echo "$X" | yq -p $p -o yaml; done; echo "$X" | yq -o json',
    rule`a: &x [1, "b"] # c↵d:↵  - *x↵  - !!str >-↵    e ¦ <a b="1"><c>&amp;</c></a> ¦ {"a":[1.5,null]} ¦ [t]↵a.b = 1`,
  ],
  gitConfig: [
    'echo "$X" >c; git config -f c -l; git config -f c --int a.n; git config -f c a.b c',
    rule`[a]↵n = 1k↵[b "c"]↵d = "e\n" \↵f ; g`,
  ],
  gitRevisions: [
    `${REPOSITORY}; git rev-parse "$X"; git log "$X"; git log "--format=$X"; git tag "--format=$X"`,
    rule`HEAD~0^{tree}:f ¦ v1^0...@{0} ¦ :/one ¦ HEAD@{1 day ago} ¦ %<(5,trunc)%h%w(9,1,2)%s%C(red) ¦ %(refname:lstrip=1)%(align:5)a%(end)`,
  ],
  url: ['curl -sS "$X"; wget -q "$X"', rule`http://u:p@127.0.0.1:9/a[1-2]{b,c}?d=%41#e`],
  sets: [
    'echo abc | tr "$X" x; echo a b | cut -f "$X"; echo a b | sort -k "$X"; : >f; chmod "$X" f',
    rule`a-c[:upper:]\101[x*2] ¦ 1,3-5 ¦ 1.2b,2nr ¦ u+rw,go=u-w`,
  ],
};

/** Makes the checksum of a damaged tar header right again, so that its fields are read. */
const MEND_CHECKSUM = `put() { dd of=a bs=1 seek=148 conv=notrunc status=none; }; printf '%8s' | put
printf '%06o\\0' $(($(od -An -v -tu1 -w1 a | paste -sd+))) | put`;

/** For each format, a script that writes the file `a`, and one that reads it. */
const FILES: Record<string, [make: string, read: string]> = {
  tar: ["tar cf a --format=pax -b1 d", "tar tvf a; tar xf a -C out"],
  tarHeader: [
    "tar c d/f | head -c 512 >a",
    `${MEND_CHECKSUM}; head -c 2048 /dev/zero >>a; tar tvf a; tar xf a -C out; ls -lR out; tar df a`,
  ],
  gzip: ["tar cz d >a", "gzip -l <a; tar xzf a -C out"],
  zip: ["zip -qry a.zip d; mv a.zip a", "unzip -v a; zipinfo a; unzip -o a -d out; mv a b.zip; zip b.zip d/f"],
  bzip2: ["bzip2 <d/f >a", "bzip2 -d <a | wc -c"],
  xz: ["xz <d/f >a", "xz -d <a | wc -c"],
  gitIndex: [`${REPOSITORY}; ln -s .git/index a`, "git status -s; git ls-files -s"],
};

const damage = fc.array(fc.tuple(fc.noBias(fc.nat(99999)), fc.oneof(fc.nat(255), fc.constantFrom(0, 57, 255))), {
  minLength: 1,
  maxLength: 3,
});

function damaged([make, read]: [string, string]): fc.Arbitrary<string> {
  return fc.tuple(damage, fc.nat(7)).map(([bytes, cut]) => {
    const steps = bytes.map(
      ([at, byte]) => `printf '\\${byte.toString(8)}' | dd of=a bs=1 seek=$((${at} % n)) conv=notrunc status=none`,
    );
    if (cut === 0) steps.push(`truncate -s $((${bytes[0][0]} % n)) a`);
    return `mkdir d out; seq 99 >d/f; ln -s f d/l; ${make}; n=$(wc -c <a); ${steps.join("; ")}; ${read}`;
  });
}

/** Scripts that give bad input to a parser, by the parser's name. */
export const badInput: Record<string, fc.Arbitrary<string>> = Object.fromEntries([
  ...Object.entries(TEXTS).map(([name, [script, samples]]) => [
    name,
    mangled(samples).map((text) => `X=${quoted(text)}; ${script}`),
  ]),
  ...Object.entries(FILES).map(([name, scripts]) => [name, damaged(scripts)]),
]);
