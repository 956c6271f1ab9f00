// The expected results are those of gawk 5.2.
import { scripts } from "../../support/run.js";

scripts([
  [
    "arithmetic and precedence",
    `awk 'BEGIN { print 1 + 2 * 3, -2 ^ 2, 2 ^ 3 ^ 2, 2 ** -1, 7 % -3, !1 + 1, 1 " " -1, 1 - -1, 2 < 10, "2" < "10" }'`,
    "7 -4 512 0.5 1 1 1-1 2 1 0\n",
  ],
  [
    "assignment operators",
    "awk 'BEGIN { x = 2; x += 3; x *= 2; x -= 1; x /= 3; x ^= 2; x **= 2; x %= 7; a = b = x++; print x, a, b, --x, 0 || y = 5, y }'",
    "5 4 4 4 1 5\n",
  ],
  [
    "numbers as text",
    "awk 'BEGIN { print 2^53, 2^64, 1e30, 0.1 + 0.2, 1e6, 1234567.8, -0, 011, 0x1A, 018, 1e-5, -log(0), log(0) }'",
    "9007199254740992 18446744073709551616 1000000000000000019884624838656 0.3 1000000 1.23457e+06 0 9 26 18 1e-05 +inf -inf\n",
  ],
  [
    "text as numbers",
    `awk 'BEGIN { print "3x" + 0, " 1e2 " + 0, "1e" + 0, ".5." + 0, "0x1A" + 0, "+inf" + 0, "inf" + 0, "-" + 0, "." + 0 }'`,
    "3 100 1 0.5 0 +inf 0 0 0\n",
  ],
  [
    "CONVFMT and OFMT",
    `echo a | awk '{ CONVFMT = "%.2f"; OFMT = "%.1f"; x = 3.14159; a[x]; for (k in a) print k, x, x "", 17 ""; $2 = x; print; print $2, $2 + 0 == x }'`,
    "3.14 3.1 3.14 17\na 3.14\n3.1 1\n",
  ],
  [
    "input that looks like a number compares as one",
    `echo '10 9 1e1 abc 0.0' | awk '{ print ($1 > $2), ($1 == $3), ($1 "" > $2), ($4 > 5), !$5, ($9 == 0), ($9 == ""), (u == 0), (u == "") }'`,
    "1 1 0 1 1 0 1 1 1\n",
  ],
  ["string escapes", String.raw`awk 'BEGIN { print "a\tb\101\x42\\\"", length("\303\251") }'`, 'a\tbAB\\" 1\n'],
  [
    "loops",
    `awk 'BEGIN { for (i = 0; i < 9; i++) { if (i == 1) continue; if (i == 4) break; s = s i }; do s = s "d"; while (0); while (j++ < 2) s = s "w"; for (;;) break; print s }'`,
    "023dww\n",
  ],
  [
    "statements across lines",
    String.raw`awk 'BEGIN {
  if (0 ||
      0) print "a";   # why
  else if (0) { print "b" }

  else
    print "c",
      "d" \
      "e"
}'`,
    "c de\n",
  ],
  [
    "switch",
    String.raw`printf '1\nab\nzz\n-2\n' | awk '{ switch ($1) { case 1: print "one"; case "x": print "fell"; break; default: print "other"; break; case /^a/: print "a"; break; case -2: print "minus" } }'`,
    "one\nfell\na\nother\nminus\n",
  ],
  [
    "ranges",
    String.raw`printf '%s\n' 1 2 3 4 2 5 | awk '$1 == 2, $1 == 3 { printf "%s ", $1 } /4/, /4/ { printf "<%s> ", $1 }'`,
    "2 3 <4> 2 5 ",
  ],
  [
    "regex constants and division",
    String.raw`echo 'a/b =c' | awk '/[/]/ && /=/ { n = 8; n /= 2; print n / 2 / 1, /z/, $0 ~ "a\\/b", $1 !~ /\/$/ }' 2>/dev/null`,
    "2 0 1 1\n",
  ],
  [
    "print with parentheses",
    String.raw`awk 'BEGIN { a[1, 2]; print(1, 2); print (1)(2); print (1, 2) in a, (2 > 1); printf("%s\n", 1 > 2) }'`,
    "1 2\n12\n1 1\n0\n",
  ],
  [
    "recursion",
    "awk 'function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) } function down(n) { return n ? 1 + down(n - 1) : 0 } BEGIN { print fib(15), down(4000) }'",
    "610 4000\n",
  ],
  [
    "calls keep the order of evaluation",
    `awk 'function bump() { return ++x } function pair(a, b) { return a "," b } BEGIN { x = 0; print x bump() x, pair(x, bump()), 0 && bump(), 1 || bump(), x; t[x, bump()] = bump(); for (k in t) print length(k), t[k] }'`,
    "011 1,2 0 1 2\n3 3\n",
  ],
  [
    "an untyped argument becomes the caller's array",
    `awk 'function fill(a) { a["k"] = 1 } function pass(b) { fill(b) } function own(  l) { pass(l); return length(l) } BEGIN { pass(g); fill(h[1]); print g["k"], own(), h[1]["k"] }'`,
    "1 1 1\n",
  ],
  [
    "next from a function",
    String.raw`printf '1\n2\n3\n' | awk 'function skip() { next } function outer() { return 1 + skip() } $1 == 2 { outer() } 1'`,
    "1\n3\n",
  ],
  [
    "exit runs END and keeps its status",
    String.raw`printf '1\n2\n' | awk 'function quit() { exit 3 } { print; quit() } END { print "end"; exit }'`,
    { stdout: "1\nend\n", stderr: "", exitCode: 3 },
  ],
  ["indirect calls", `awk 'function twice(n) { return 2 * n } BEGIN { f = "twice"; print @f(4) }'`, "8\n"],
  [
    "a parameter may take an extension's name",
    "awk 'function f(and) { return and + 1 } BEGIN { print f(1), and(3, 2) }'",
    "2 2\n",
  ],
  [
    "membership and deletion",
    `awk 'BEGIN { a[1]; a["01"]; a["x", "y"]; print 1 in a, "1" in a, 2 in a, ("x", "y") in a, length(a); delete a[1]; print length(a); delete a; print length(a) }'`,
    "1 1 0 1 3\n2\n0\n",
  ],
  [
    "arrays of arrays",
    `awk 'BEGIN { a["x"][1] = 5; a["x"][2]++; split("p q", a["y"]); for (i in a) for (j in a[i]) print i, j, a[i][j]; delete a["x"][1]; print length(a["x"]), isarray(a["x"]), 2 in a["x"] }'`,
    "x 1 5\nx 2 1\ny 1 p\ny 2 q\n1 1 1\n",
  ],
  [
    "keys come in gawk's order",
    `awk 'BEGIN { n = split("apple pear fig kiwi a b c GET POST", w); for (i = 1; i <= n; i++) a[w[i]]; for (k in a) printf "%s ", k; b[500]; b["x"]; b[3]; b[40]; for (k in b) printf "%s ", k }'`,
    "GET fig apple a pear b c POST kiwi x 3 40 500 ",
  ],
  [
    "keys keep that order as the table grows",
    `awk 'BEGIN { for (i = 1; i <= 1500; i++) { a["k" i]; if (i == 30 || i == 60 || i == 200 || i == 1500) { h = 0; for (k in a) h = (h * 31 + substr(k, 2)) % 99991; print h } } }'`,
    "56309\n19856\n6546\n86590\n",
  ],
  [
    "integer keys compare as numbers until they are used as text",
    `awk 'BEGIN { a[9]; a[10]; n = 0; for (k in a) if (k > n) n = k; for (k in a) if (k > u) u = k; print n, u; for (k in a) print (k < 10), k "", (k < 10) }'`,
    "9 9\n1 9 0\n0 10 0\n",
  ],
  [
    "sorted_in",
    `awk 'function by(i, v, j, w) { return length(j) - length(i) } function show(o,  k) { PROCINFO["sorted_in"] = o; for (k in a) printf "%s ", k; print "" } BEGIN { a[10] = "b"; a[9] = 20; a["xyz"] = 3; show("@ind_str_asc"); show("@ind_num_desc"); show("@val_str_asc"); show("@val_num_asc"); show("@val_type_desc"); show("by") }'`,
    "10 9 xyz \n10 9 xyz \n9 xyz 10 \n10 xyz 9 \n10 9 xyz \nxyz 10 9 \n",
  ],
  [
    "typeof",
    `echo '1 a' | awk '{ a[1]; r = @/x+/; print typeof(u), typeof(1), typeof(""), typeof($1), typeof($2), typeof($3), typeof(a), typeof(r), "axx" ~ r, r }'`,
    "untyped number string strnum string unassigned array regexp 1 x+\n",
  ],
  [
    "IGNORECASE",
    `echo 'Hello World' | awk 'BEGIN { IGNORECASE = 1 } /hello/ { print $1 == "HELLO", index($0, "WORLD"), gsub(/L/, "_"), $0 }'`,
    "1 7 3 He__o Wor_d\n",
  ],
]);
