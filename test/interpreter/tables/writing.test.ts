import { scripts } from "../../support/run.js";

scripts([
  [
    "echo's options combine, and end at the first other word",
    "echo -ne 'a\\t'; echo -eE 'b\\t'; echo -nx -n; echo -- -; echo",
    "a\tb\\t\n-nx -n\n-- -\n\n",
  ],
  [
    "echo -e reads escapes",
    "echo -e '\\0101\\x42\\u00e9 \\101 \\q\\\\'; echo -e 'cut\\c here' more; echo",
    "ABé \\101 \\q\\\ncut\n",
  ],
  ["xpg_echo reads escapes by default", "shopt -s xpg_echo; echo 'a\\tb'; echo -E 'a\\tb'", "a\tb\na\\tb\n"],
  [
    "printf repeats its format, and pads missing arguments",
    "printf '%s=%d;' a 1 b; printf 'once\\n' x y",
    "a=1;b=0;once\n",
  ],
  [
    "widths and precisions of strings",
    "printf '[%5s][%-5s][%.2s][%*s][%*.*s][%c]\\n' a b cdef -3 g 4 1 hi jk",
    "[    a][b    ][cd][g  ][   h][j]\n",
  ],
  [
    "flags of integers",
    "printf '[%+d][% d][%05d][%-4d][%.3d][%5.0d][%i]\\n' 1 2 -3 4 5 0 6",
    "[+1][ 2][-0003][4   ][005][     ][6]\n",
  ],
  [
    "other bases",
    "printf '%x %X %#x %o %#o %u %x\\n' 255 255 255 8 8 -1 -1",
    "ff FF 0xff 10 010 18446744073709551615 ffffffffffffffff\n",
  ],
  ["integers in other notations", "printf '%d ' 0x10 010 \"'A\" '\"é' ' 7' +3 ''; echo", "16 8 65 233 7 3 0 \n"],
  [
    "a bad number is reported, and its start is used",
    "printf '%d\\n' 12x abc 1.5; echo $?",
    {
      stdout: "12\n0\n1\n1\n",
      stderr:
        "memsh: line 1: printf: 12x: invalid number\nmemsh: line 1: printf: abc: invalid number\nmemsh: line 1: printf: 1.5: invalid number\n",
      exitCode: 0,
    },
  ],
  [
    "a number too large is clamped",
    "printf '%d\\n' 99999999999999999999",
    {
      stdout: "9223372036854775807\n",
      stderr: "memsh: line 1: printf: warning: 99999999999999999999: Numerical result out of range\n",
      exitCode: 0,
    },
  ],
  [
    "floats",
    "printf '%f %.0f %.0f %8.2f %e %E %+.1f\\n' 1.5 0.5 1.5 3.14159 1234.5 0.00012 2",
    "1.500000 0 2     3.14 1.234500e+03 1.200000E-04 +2.0\n",
  ],
  [
    "%g chooses its form",
    "printf '%g ' 100000 1000000 0.0001 0.00001 1.50 0; printf '%#g %G %.3g\\n' 1 1e-10 1234",
    "100000 1e+06 0.0001 1e-05 1.5 0 1.00000 1E-10 1.23e+03\n",
  ],
  ["infinities and hexadecimal floats", "printf '%f %F %5f %f\\n' inf -inf nan 0x1.8p1", "inf -INF   nan 3.000000\n"],
  ["length modifiers are ignored", "printf '%ld %lld %hd %Lf %zu\\n' 1 2 3 4 5", "1 2 3 4.000000 5\n"],
  [
    "%b reads escapes, and \\c ends all output",
    "printf '%b|%5b|%.2b\\n' 'a\\tb\\0101' '\\x41' 'x\\ny'; printf '%b %s\\n' 'end\\c' no; echo",
    "a\tbA|    A|x\n\nend\n",
  ],
  [
    "%q quotes for reuse",
    "printf '%q ' 'a b' '' \"it's\" '~x' 'a=b' $'\\n' '#c' 'é' '{a,b}'; echo",
    "a\\ b '' it\\'s \\~x a=b $'\\n' \\#c é \\{a\\,b\\} \n",
  ],
  ["%Q cuts before it quotes", "printf '%.3Q %.3q|%6q\\n' 'a b c' 'a b c' '$'", "a\\ b a\\ |    \\$\n"],
  [
    "%(...)T formats a time",
    "printf '%(%F %T)T|%12(%b %e)T\\n' 86400 0; TZ=Asia/Tokyo printf '%(%H %Z)T\\n' 0",
    "1970-01-02 00:00:00|      Jan  1\n09 JST\n",
  ],
  ["%n stores the count so far", "printf 'abc%n\\n' n; echo $n", "abc\n3\n"],
  ["escapes in the format", "printf '\\101\\x42\\u00e9\\\"\\?%%\\n'", 'ABé"?%\n'],
  [
    "a bad format stops printf",
    "printf 'a%yb\\n'; echo $?; printf '%'; echo $?; printf 2>/dev/null; echo $?",
    {
      stdout: "a1\n1\n2\n",
      stderr:
        "memsh: line 1: printf: `y': invalid format character\nmemsh: line 1: printf: `%': missing format character\n",
      exitCode: 0,
    },
  ],
  [
    "-v needs a name, and -- ends options",
    "printf -v 1a x; echo $?; printf -v v -- '-%s' a b; echo $v",
    { stdout: "2\n-a-b\n", stderr: "memsh: line 1: printf: `1a': not a valid identifier\n", exitCode: 0 },
  ],
]);
