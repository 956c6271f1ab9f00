// The expected results are those of gawk 5.2.
import { scripts } from "../../support/run.js";

scripts([
  [
    "assigning to fields rebuilds the record",
    `echo ' a  b c ' | awk -v OFS=- '{ $2 = "X"; print; $5 = "e"; print; NF = 2; print; $0 = "p q r"; print NF, $NF; NF++; print; $1++; print $1 }'`,
    "a-X-c\na-X-c--e\na-X\n3-r\np-q-r-\n1\n",
  ],
  [
    "the record is rebuilt with the OFS of its time",
    `echo 'a b' | awk '{ $1 = $1; OFS = "-"; print; $1 = $1; print }'`,
    "a b\na-b\n",
  ],
  [
    "a new FS applies from the next record",
    String.raw`printf 'a:b c\nd:e f\n' | awk '{ FS = ":"; print $1 }'`,
    "a:b\nd\n",
  ],
  [
    "spaces, tabs and newlines all divide fields",
    String.raw`printf '  a  b \n' | awk '{ print $1, $2, NF; $0 = "c\td\ne"; print $2, NF }'; printf 'a\tb c\nd;' | awk -v 'RS=;' '{ print $2, NF }'`,
    "a b 2\nd 3\nb 4\n",
  ],
  [
    "kinds of FS",
    String.raw`for fs in : '|' . '\t' '[:|]+' '' ':b' t; do printf ':a|c.d\te:bt\n' | awk -F "$fs" '{ print NF, $2 }'; done`,
    "3 a|c.d\te\n2 c.d\te:bt\n2 d\te:bt\n2 e:bt\n4 a\n11 a\n2 t\n2 \n",
  ],
  ["FPAT", String.raw`printf 'a,,"b,c",\n,x\n' | awk -v 'FPAT=([^,]*)|("[^"]+")' '{ print NF, $3 }'`, '4 "b,c"\n2 \n'],
  [
    "FIELDWIDTHS",
    String.raw`printf 'abcdefgh\nabc\na\n' | awk -v 'FIELDWIDTHS=2 1:2 *' '{ print NF, $2, $3, PROCINFO["FS"] }'`,
    "3 de fgh FIELDWIDTHS\n2   FIELDWIDTHS\n1   FIELDWIDTHS\n",
  ],
  [
    "paragraphs",
    String.raw`printf '\n\na:b\nc\n\n\nd\n' | awk -v RS= -F: '{ print NR, NF, $NF, length(RT) }'`,
    "1 3 c 3\n2 1 d 1\n",
  ],
  [
    "a regex as RS",
    String.raw`printf 'a12b3c' | awk -v 'RS=[0-9]+' '{ print $0 "<" RT ">" }'; printf 'a\nb\n' | awk -v 'RS=^$' '{ print NR, length() }'`,
    "a<12>\nb<3>\nc<>\n1 4\n",
  ],
  [
    "records that span chunks",
    `awk 'BEGIN { for (i = 0; i < 40000; i++) printf "é%d--", i }' | awk -v 'RS=-+' '{ n += length($0); bad += RT != "--" } END { print NR, n, bad }'`,
    "40000 228890 0\n",
  ],
  [
    "NUL and CR are ordinary characters",
    String.raw`printf 'a\0b\0' | awk -v 'RS=\0' '{ print NR $0 }'; printf 'a b\r\n' | awk '{ print length($2) }'`,
    "1a\n2b\n2\n",
  ],
  [
    "bytes that are not UTF-8 survive",
    String.raw`printf 'caf\351 x\n' | awk '{ print $2, $1 }' > f; printf 'x caf\351\n' > g; awk '{ print (getline l < "g") && l == $0 }' f`,
    "1\n",
  ],
  [
    "characters and bytes",
    `echo 'é😀z' | awk '{ print length(), substr($0, 2, 1), index($0, "z"), match($0, /z/) }'; echo 'é😀z' | LC_ALL=C awk '{ print length(), $0 }'`,
    "3 😀 3 3\n7 é😀z\n",
  ],
  [
    "operands, assignments and ARGV",
    String.raw`echo a > f; echo b > g; awk 'BEGIN { ARGV[ARGC++] = "f" } { print FILENAME, FNR, NR, v, ARGIND } END { print v, $0 }' v=1 f '' 'v=\t' g v=3`,
    "f 1 1 1 2\ng 1 2 \t 5\nf 1 3 3 7\n3 a\n",
  ],
  [
    "BEGINFILE, ENDFILE and nextfile",
    String.raw`printf '1\n2\n' > f; awk 'BEGINFILE { if (ERRNO) { print ERRNO; nextfile } print "<" FILENAME } { print; nextfile } ENDFILE { print FNR ">" }' f nope f`,
    "<f\n1\n1>\nNo such file or directory\n<f\n1\n1>\n",
  ],
  [
    "getline from the main input",
    String.raw`printf '1\n2\n3\n4\n' | awk 'BEGIN { getline; print "first", $0 } { getline x; print $0, x, NR; print getline, $0, getline } END { print getline }'`,
    "first 1\n2 3 3\n1 4 0\n0\n",
  ],
  [
    "getline from files and commands",
    String.raw`printf 'a b\nc\n' > f; awk 'BEGIN { while ((getline l < "f") > 0) n++; close("f"); getline < "f"; "echo x y z" | getline; "echo " 7 | getline a[1]; print n, NF, NR, a[1], (getline < "nope"), ERRNO }'`,
    "2 3 0 7 -1 No such file or directory\n",
  ],
  [
    "output to files",
    String.raw`awk 'BEGIN { print "a" > "f"; print "b" > "f"; close("f"); print "c" >> "f"; printf "d\n" > "g" ".txt"; print "e" > "/dev/stdout"; system("cat f g.txt") }'`,
    "e\na\nb\nc\nd\n",
  ],
  [
    "output to commands",
    `awk 'BEGIN { print "one" | "cat"; print close("cat"); print "two" | "cat; exit 2"; print close("cat; exit 2"), close("no"); print "three" | "cat"; print "last" }'`,
    "one\n0\ntwo\n2 -1\nthree\nlast\n",
  ],
  [
    "a coprocess",
    `awk 'BEGIN { print "a" |& "cat"; "cat" |& getline x; print "b" |& "cat"; close("cat", "to"); "cat" |& getline y; print x, y, close("cat") }'`,
    "a b 0\n",
  ],
  [
    "system and the environment",
    `V=1 awk 'BEGIN { printf "a "; ENVIRON["W"] = ENVIRON["V"] "x"; print system("echo $W; exit 3") }'`,
    "a 1x\n3\n",
  ],
  ["a closed pipe ends it", `awk 'BEGIN { while (1) print "y" }' | head -n 1`, "y\n"],
  [
    "program files and libraries",
    `echo 'function f() { return 4 }' > lib.awk; echo 'BEGIN { print f() }' > main.awk; awk -f lib.awk -f main.awk; gawk -i lib -e 'BEGIN { print f() + 1 }'; awk '@include "lib.awk"; BEGIN { print f() + 2 }'`,
    "4\n5\n6\n",
  ],
  [
    "editing in place",
    `echo a > f; echo b > g; gawk -i inplace -v inplace::suffix=.bak '{ print $0 NR } END { print "done" }' f g; cat f g f.bak`,
    "done\na1\nb2\na\n",
  ],
]);
