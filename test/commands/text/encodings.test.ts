import { scripts } from "../../support/run.js";

scripts([
  ["iconv converts to and from UTF-16", "printf 'é😀' | iconv -t UTF-16 > f; wc -c < f; iconv -f UTF-16 f", "8\né😀"],
  ["iconv reads a big-endian mark", "printf '\\xfe\\xff\\0a' | iconv -f utf-16", "a"],
  [
    "iconv uses tables",
    "printf '\\x80\\xe9' | iconv -f cp1252; echo 日本 | iconv -t shift_jis | iconv -f sjis",
    "€é日本\n",
  ],
  [
    "iconv converts characters that two reads divide",
    "yes 日 | head -n 50000 | iconv -t euc-jp > f; iconv -f euc-jp f | uniq -c",
    "  50000 日\n",
  ],
  [
    "iconv stops at a fault",
    "printf 'ab\\xffc' | iconv; printf 'a€' | iconv -t latin1; printf 'a\\xc3' | iconv",
    {
      stdout: "abaa",
      stderr:
        "iconv: illegal input sequence at position 2\niconv: illegal input sequence at position 1\niconv: incomplete character or shift sequence at end of buffer\n",
      exitCode: 1,
    },
  ],
  ["iconv drops faults", "printf 'a\\xffé\\n' | iconv -c -t ascii", "a\n"],
  ["iconv transliterates", "echo 'Straße “ﬁancée” ½ 日' | iconv -t ascii//TRANSLIT", 'Strasse "fiancee"  1/2  ?\n'],
  ["strings finds runs of text", "printf 'abc\\0long one\\1\\tfour' | strings", "long one\n\tfour\n"],
  [
    "strings gives names and offsets",
    "printf '\\0\\0ab\\0cde' > f; strings -f -n2 -tx f",
    "f:       2 ab\nf:       5 cde\n",
  ],
  ["strings reads wide characters", "printf 'xw\\0i\\0d\\0e\\0' | strings -el", "wide\n"],
  ["strings shows UTF-8", "echo 'café' | strings -U e", "caf\\u00e9\n"],
  [
    "strings reports a missing file",
    "strings nope",
    { stdout: "", stderr: "strings: 'nope': No such file\n", exitCode: 1 },
  ],
]);
