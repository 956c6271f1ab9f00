import { scripts } from "../../support/run.js";

scripts([
  ["uniq counts", "printf 'a\\na\\nb' | uniq -c", "      2 a\n      1 b\n"],
  ["uniq picks repeated or single lines", "printf 'a\\na\\nb\\n' > f; uniq -d f; uniq -u f; uniq -D f", "a\nb\na\na\n"],
  ["uniq compares part of a line", "printf '1 xAb\\n2 yac\\n3 zb\\n' | uniq -i -f1 -s2 -w1", "1 xAb\n3 zb\n"],
  [
    "uniq marks groups",
    "printf 'a\\na\\nb\\nc\\nc\\n' > f; uniq --group=both f; uniq --all-repeated=separate f",
    "\na\na\n\nb\n\nc\nc\n\na\na\n\nc\nc\n",
  ],
  ["uniq writes to a file", "printf 'a\\na\\n' | uniq - out; cat out", "a\n"],
  [
    "uniq refuses counts of all repeats",
    "uniq -cD",
    {
      stdout: "",
      stderr:
        "uniq: printing all duplicated lines and repeat counts is meaningless\nTry 'uniq --help' for more information.\n",
      exitCode: 1,
    },
  ],
  ["cut prints fields in their own order", "printf 'a,b,c,d\\nnone\\n' | cut -d, -f4,1-2", "a,b,d\nnone\n"],
  ["cut skips lines without a delimiter", "printf 'none\\na:b\\n' | cut -s -d: -f2-", "b\n"],
  ["cut takes the complement", "echo a,b,c | cut -d, --complement -f2 --output-delimiter=' - '", "a - c\n"],
  ["cut counts bytes", "echo éabcd | cut -c1-2,4,5- --output-delimiter=:", "é:b:cd\n"],
  ["cut takes lines as fields", "seq 4 | cut -d$'\\n' -f2,4", "2\n4\n"],
  [
    "cut refuses bad lists",
    "cut -f0; cut -c3-1; cut -f1,x; cut -b-; cut -d ab -f1; cut",
    {
      stdout: "",
      stderr:
        "cut: fields are numbered from 1\nTry 'cut --help' for more information.\ncut: invalid decreasing range\nTry 'cut --help' for more information.\ncut: invalid field value ‘x’\nTry 'cut --help' for more information.\ncut: invalid range with no endpoint: -\nTry 'cut --help' for more information.\ncut: the delimiter must be a single character\nTry 'cut --help' for more information.\ncut: you must specify a list of bytes, characters, or fields\nTry 'cut --help' for more information.\n",
      exitCode: 1,
    },
  ],
  ["tr maps ranges and classes", "echo Hello 42 | tr '[:lower:]0-9' '[:upper:]x'", "HELLO xx\n"],
  ["tr deletes and squeezes", "echo 'aa  bb11' | tr -ds 0-9 ' a'", "a bb\n"],
  ["tr takes the complement", "echo 'one, two' | tr -cs '[:alpha:]' '\\n'", "one\ntwo\n"],
  ["tr repeats and truncates", "echo abcde | tr a-e '[x*2][y*]z'; echo abc | tr -t abc x", "xxyyz\nxbc\n"],
  ["tr works on bytes", "printf 'é\\0' | tr '\\303\\251\\0' 'ab\\n'", "ab\n"],
  ["tr squeezes across reads", "yes | head -c 300000 | tr -s 'y\\n' x", "x"],
  [
    "tr refuses bad sets",
    "tr z-a x; tr a '[:digit:]'; tr a ''; tr '[:no:]' x; tr a-c '[:upper:]'; tr a; tr -d a b",
    {
      stdout: "",
      stderr:
        "tr: range-endpoints of 'z-a' are in reverse collating sequence order\ntr: when translating, the only character classes that may appear in\nstring2 are 'upper' and 'lower'\ntr: when not truncating set1, string2 must be non-empty\ntr: invalid character class ‘no’\ntr: misaligned [:upper:] and/or [:lower:] construct\ntr: missing operand after ‘a’\nTwo strings must be given when translating.\nTry 'tr --help' for more information.\ntr: extra operand ‘b’\nOnly one string may be given when deleting without squeezing repeats.\nTry 'tr --help' for more information.\n",
      exitCode: 1,
    },
  ],
  ["tee copies and appends", "echo a | tee f g; echo b | tee -a f > /dev/null; cat f g", "a\na\nb\na\n"],
  [
    "tee goes on after a bad file",
    "echo a | tee no/f /dev/full g; cat g",
    {
      stdout: "a\na\n",
      stderr: "tee: no/f: No such file or directory\ntee: /dev/full: No space left on device\n",
      exitCode: 0,
    },
  ],
  ["tee -p outlives its reader", "seq 100000 | tee -p f | head -n1; wc -l < f", "1\n100000\n"],
  ["yes repeats its words", "yes a b | head -n2; yes | head -n1", "a b\na b\ny\n"],
  ["shuf keeps every line", "seq 5 | shuf | sort; shuf -e a b | sort", "1\n2\n3\n4\n5\na\nb\n"],
  ["shuf draws from a huge range", "shuf -i 1-1000000000000 -n 3 | wc -l", "3\n"],
  ["shuf repeats without end", "shuf -re a | head -n2", "a\na\n"],
  [
    "shuf follows a fixed source",
    "seq 999 > r; shuf -i 1-6 --random-source=r; seq 20 | shuf -n2 --random-source=r",
    "2\n5\n4\n1\n6\n3\n20\n17\n",
  ],
  [
    "shuf refuses a bad range",
    "shuf -i 5-1",
    { stdout: "", stderr: "shuf: invalid input range: ‘5-1’\n", exitCode: 1 },
  ],
]);
