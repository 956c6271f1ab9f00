import { scripts } from "../support/run.js";

scripts([
  [
    "seq counts up, down and not at all",
    "seq 3; seq 10 -4 1; seq 2 1; seq -s, -2 2",
    "1\n2\n3\n10\n6\n2\n-2,-1,0,1,2\n",
  ],
  [
    "seq keeps the decimals of its first number and step",
    "seq -s ' ' 1 .25 1.6; seq -s ' ' 1e-1 1e-1 .3; seq 1 1.5",
    "1.00 1.25 1.50\n0.1 0.2 0.3\n1\n",
  ],
  [
    "seq pads to the widest end",
    "seq -s ' ' -w 8 10; seq -s ' ' -w -1 .5 0; seq -w 001 1",
    "08 09 10\n-1.0 -0.5 00.0\n001\n",
  ],
  ["seq formats", "seq -f 'part%03g%%' 2; seq -f %.1e 1000 1000", "part001%\npart002%\n1.0e+03\n"],
  [
    "seq goes past 64 bits",
    "seq 18446744073709551615 18446744073709551617",
    "18446744073709551615\n18446744073709551616\n18446744073709551617\n",
  ],
  [
    "seq fills several chunks",
    "seq 0 99999 | tail -n 2; seq 2147483646 2147483648",
    "99998\n99999\n2147483646\n2147483647\n2147483648\n",
  ],
  ["an endless seq ends with its reader", "seq inf | head -n 2", "1\n2\n"],
  [
    "seq refuses a zero step",
    "seq 1 0 2",
    {
      stdout: "",
      stderr: "seq: invalid Zero increment value: ‘0’\nTry 'seq --help' for more information.\n",
      exitCode: 1,
    },
  ],
  [
    "seq refuses an integer format",
    "seq -f %d 1",
    { stdout: "", stderr: "seq: format ‘%d’ has unknown %d directive\n", exitCode: 1 },
  ],
  [
    "expr follows precedence, with integers of any size",
    "expr 2 + 3 '*' '(' 99999999999999999999 - 1 ')'; expr -7 / 2; expr -7 % 2",
    "299999999999999999996\n-3\n-1\n",
  ],
  ["expr compares numbers as numbers and the rest as text", "expr 10 '>' 9; expr 10 '<' 9a", "1\n1\n"],
  [
    "expr matches at the start",
    "expr abc : 'a\\(.\\)'; expr héé : '.*'; expr abc : b",
    { stdout: "b\n3\n0\n", stderr: "", exitCode: 1 },
  ],
  [
    "expr has string functions",
    "expr substr héllo 2 3; expr index abc cb; expr length abc; expr + length",
    "éll\n2\n3\nlength\n",
  ],
  ["expr skips what is already decided", "expr 1 '|' 1 / 0", "1\n"],
  [
    "expr names a syntax error",
    "expr 1 +",
    { stdout: "", stderr: "expr: syntax error: missing argument after ‘+’\n", exitCode: 2 },
  ],
  [
    "factor handles small and large numbers",
    "factor 1 360 1000000014000000049 18446744073709551617",
    "1:\n360: 2 2 2 3 3 5\n1000000014000000049: 1000000007 1000000007\n18446744073709551617: 274177 67280421310721\n",
  ],
  [
    "factor reads its input and goes on after a bad word",
    "echo '6 x 8' | factor",
    { stdout: "6: 2 3\n8: 2 2 2\n", stderr: "factor: ‘x’ is not a valid positive integer\n", exitCode: 1 },
  ],
  [
    "numfmt rounds away from zero",
    "numfmt --to=si 999 1001 999999; numfmt --to=iec-i --suffix=B 1025; numfmt --to=si --round=down 1999",
    "999\n1.1K\n1.0M\n1.1KiB\n1.9K\n",
  ],
  ["numfmt reads suffixes", "numfmt --from=auto 1.5K 1Ki; numfmt --from-unit=Ki --to-unit=2 3", "1500\n1024\n1536\n"],
  [
    "numfmt keeps columns and headers",
    "printf 'a b\\nx    4096 y\\n' | numfmt --header --field=2 --to=iec",
    "a b\nx    4.0K y\n",
  ],
  [
    "numfmt lays out by a format",
    "numfmt --format='[%-8.2f]' --to=si 123456; numfmt --format=%06f 12",
    "[123.46K ]\n000012\n",
  ],
  [
    "numfmt can go on after a bad number",
    "echo 1000,x,2000 | numfmt -d, --field=- --to=si --invalid=fail",
    { stdout: "1.0K,x,2.0K\n", stderr: "numfmt: invalid number: ‘x’\n", exitCode: 2 },
  ],
  [
    "bc truncates to the scale",
    "bc <<< 'scale=3; 2/3; -1/8; 1.25*1.25; 5%3; 2^-2; sqrt(2); 1.50+1'",
    ".666\n-.125\n1.562\n.002\n.250\n1.414\n2.50\n",
  ],
  [
    "bc wraps long numbers, and reads them back",
    "bc <<< '2^300'; echo \"$(bc <<< '2^300') % 1000\" | bc; BC_LINE_LENGTH=0 bc <<< '10^80'",
    "20370359763344860862684456884093781610514683936659362506361404493543\\\n81299763336706183397376\n376\n100000000000000000000000000000000000000000000000000000000000000000000000000000000\n",
  ],
  [
    "bc converts bases",
    "bc <<< 'obase=16; 255.5; obase=1000; 1234567; obase=10; ibase=2; 101.1; ibase=A; 1F'",
    "FF.8\n 001 234 567\n5.5\n19\n",
  ],
  ["bc has its own precedence", "bc <<< '-2^2; 2^3^2; a=3<5; a; !0+1; x=5; x++; --x'", "4\n512\n1\n3\n0\n5\n5\n"],
  [
    "bc calls functions, with dynamic scope",
    "bc <<< $'define g() { return n }\\ndefine f(n)\\n{\\n auto a\\n if (n < 2) return (g())\\n return n * f(n - 1)\\n}\\nf(25)'",
    "15511210043330985984000000\n",
  ],
  [
    "bc passes arrays by value or by reference",
    "bc <<< $'define void f(a[], *b[]) { a[0] = 1; b[0] = 2 }\\nf(x[], y[]); x[0]; y[0]'",
    "0\n2\n",
  ],
  [
    "bc loops and prints",
    'bc <<< \'for (i = 0; i < 9; i++) { if (i == 1) continue; if (i > 2) break; print i, "\\t" }; "end"; last\'',
    "0\t2\tend2\n",
  ],
  [
    "bc -l agrees to the last digit",
    "bc -l <<< 'p = 4*a(1); p; s(p/2); c(p); s(-4); l(2); e(-1); e(20); j(1, 2.5)'",
    "3.14159265358979323844\n1.00000000000000000000\n-1.00000000000000000000\n.75680249530792825137\n.69314718055994530941\n.36787944117144232159\n485165195.40979027796910683054\n.49709410246427403801\n",
  ],
  [
    "bc goes on after a syntax error",
    "bc <<< $'1 +* 2; 3\\n4'",
    { stdout: "4\n", stderr: "(standard_in) 1: syntax error\n", exitCode: 0 },
  ],
  [
    "bc reads files, then its input, until quit",
    "echo 'x = read()' > f; printf '21\\nx * 2\\nquit\\n1\\n' | bc f",
    "42\n",
    { own: "bc's read() swallows the rest of a pipe" },
  ],
  [
    "bc keeps earlier output after a runtime error",
    "bc <<< $'1; 1/0; 2\\n3'",
    { stdout: "1\n3\n", stderr: "Runtime error (func=(main)): Divide by zero\n" },
    { own: "bc names an address in its bytecode" },
  ],
  [
    "bc reads a program as Windows saves it",
    "bc -q f",
    "3\n",
    { files: { f: "\ufeffx = 1\r\nx + 2" }, own: "memsh reads a BOM and CRLF" },
  ],
  [
    "bc answers a co-process line by line",
    'coproc bc; echo 6*7 >&"${COPROC[1]}"; read -u "${COPROC[0]}" n; echo $n; kill $!',
    "42\n",
  ],
  [
    "an endless bc loop meets the deadline",
    "bc <<< 'while (1) {}'",
    { limit: "timeoutMs" },
    { limits: { timeoutMs: 100 } },
  ],
  ["a huge power is refused", "bc <<< '7^999999999'", { limit: "memoryBytes" }, { own: "the limit is memsh's" }],
  [
    "endless recursion in bc meets the depth limit",
    "bc <<< $'define f(n) { return f(n) }\\nf(1)'",
    { limit: "depth" },
    { own: "the limit is memsh's" },
  ],
  [
    "a growing array meets the memory limit",
    "bc <<< 'while (1) a[i++] = i'",
    { limit: "memoryBytes" },
    { limits: { memoryBytes: 2 ** 21 } },
  ],
  [
    "hard factoring meets the deadline",
    "factor $(bc <<< '(2^89-1)*(2^107-1)')",
    { limit: "timeoutMs" },
    { limits: { timeoutMs: 200 } },
  ],
]);
