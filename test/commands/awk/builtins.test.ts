// The expected results are those of gawk 5.2.
import { scripts } from "../../support/run.js";

scripts([
  [
    "substr",
    `awk 'BEGIN { s = "hello"; print substr(s, 2, 3), substr(s, 0, 2), substr(s, -1), substr(s, 2.6), substr(s, 4, 99) "|" substr(s, 9) "|" substr(s, 2, -1) "|" }'`,
    "ell he hello ello lo|||\n",
  ],
  [
    "length, index and case",
    `echo abc | awk '{ print length, length(12.50), index($0, "c"), index($0, "x"), toupper("straße é"), tolower("ÉA") }'`,
    "3 4 3 0 STRAßE É éa\n",
  ],
  [
    "split",
    `awk 'BEGIN { print split(" a b ", p), split("a.b", p, "."), split("a b", p, / /), split("", p), length(p), split("abc", p, ""); n = split("1--22-3", p, /-+/, s); print n, s[1], s[2], (p[2] > p[3]) }'`,
    "2 2 2 0 0 3\n3 -- - 1\n",
  ],
  [
    "splitting a long text",
    `awk 'BEGIN { for (i = 1; i <= 8192; i++) s = s i " "; $0 = s; print NF, $8192, split(s, a), a[4097], split(s, a, / /), a[8192] }'`,
    "8192 8192 8192 4097 8193 8192\n",
  ],
  [
    "patsplit",
    `awk 'BEGIN { n = patsplit("x12y345z", p, /[0-9]+/, s); print n, p[2], s[0], s[1], s[2] }'`,
    "2 345 x y z\n",
  ],
  [
    "sub and gsub",
    String.raw`echo 'abc abc' | awk '{ print gsub(/b*/, "-"), $0; sub(/a/, "[&|\\&|\\\\&|\\q]", $2); print; s = "aaa"; print gsub(/^a/, "x", s), s, sub(/z/, "y", s) }'`,
    "6 -a-c- -a-c-\n-a-c- -[a|&|\\a|\\q]-c-\n1 xaa 0\n",
  ],
  [
    "substitution in a long text",
    `awk 'BEGIN { s = sprintf("%5000s", ""); print index(gensub(/ /, "x", 3000, s), "x"), gsub(/ /, "ab", s), length(s), sub(/a/, "b", "a") }' 2>/dev/null`,
    "3000 5000 10000 1\n",
  ],
  [
    "gensub",
    String.raw`awk 'BEGIN { print gensub(/(a)(b)/, "\\2\\1", "g", "abab"), gensub(/a/, "<&>", 2, "aaa"), gensub(/a/, "\\&\\0", 1, "a"), gensub(/a/, "x", 5, "a") }'`,
    "baba a<a>a &a a\n",
  ],
  [
    "match",
    `awk 'BEGIN { print match("foo bar", /(o+) (x)?(b)/, m), RSTART, RLENGTH, m[0], m[1], m[3, "start"], m[1, "length"], 2 in m; print match("a", /b/), RLENGTH, match("abcd", /a|ab|abc/), RLENGTH }'`,
    "2 2 4 oo b oo 5 2 0\n0 -1 1 3\n",
  ],
  [
    "printf",
    String.raw`awk 'BEGIN { printf "%5d|%-5s|%05.1f|%+d|%x|%o|%e|%G|%c%c|%.2s|%*d|%%|%5s|%i|%ld\n", 42.9, "ab", 2.25, 3, 255, 8, 1234.5, 1e-10, 233, "xyz", "héllo", -4, 7, "é", "3x", 1e18; printf "%2$s %1$s %k\n", "a", "b" }'`,
    "   42|ab   |002.2|+3|ff|10|1.234500e+03|1E-10|éx|hé|7   |%|    é|3|1000000000000000000\nb a %k\n",
  ],
  [
    "asort and asorti",
    `awk 'function down(i, v, j, w) { return w - v } BEGIN { a["x"] = 10; a["y"] = 9; a["z"] = "b"; print asort(a, b), b[1], b[2], b[3]; asorti(a, c, "@ind_str_desc"); print c[1]; asort(a, a, "down"); print a[1], "x" in a }'`,
    "3 9 10 b\nz\n10 0\n",
  ],
  [
    "mathematics",
    `awk 'BEGIN { print int(-3.7), sqrt(2), exp(1), log(10), sin(1), cos(1), atan2(0, -1), strtonum("0x1f"), strtonum("017"), strtonum("1.5x") }'`,
    "-3 1.41421 2.71828 2.30259 0.841471 0.540302 3.14159 31 15 1.5\n",
  ],
  [
    "a seed gives gawk's numbers",
    "awk 'BEGIN { print rand(), rand(), srand(5), rand(), srand(0), rand() }'",
    "0.924046 0.593909 1 0.1978 5 0.855566\n",
  ],
  [
    "bits",
    "awk 'BEGIN { print and(12, 10, 8), or(1, 2^40), xor(5, 1), lshift(1, 60), rshift(2^40, 39), lshift(3, 31), compl(0), compl(42) }'",
    "8 1099511627777 4 1152921504606846976 2 6442450944 9007199254740991 9007199254740949\n",
  ],
  [
    "time",
    `awk 'BEGIN { t = mktime("2024 02 30 12 00 00"); print t, strftime("%F %T %Z", t), strftime("%Z", t, 1), mktime("bad"), (systime() > t); ENVIRON["TZ"] = "EST5EDT,M3.2.0,M11.1.0"; print strftime("%H %Z", t), mktime("2024 07 01 00 00 00") }'`,
    "1709294400 2024-03-01 12:00:00 UTC GMT -1 1\n07 EST 1719806400\n",
  ],
]);
