import { scripts } from "../../support/run.js";

scripts([
  [
    "fold breaks at the width or at blanks",
    "echo 'aaa bbb ccccccc' > f; fold -w5 f; fold -sw5 f",
    "aaa b\nbb cc\nccccc\naaa \nbbb \nccccc\ncc\n",
  ],
  ["fold counts tabs as columns or bytes", "printf 'a\\tbc\\n' > f; fold -9 f; fold -bw3 f", "a\tb\nc\na\tb\nc\n"],
  ["fold streams a line that never ends", "yes | tr -d '\\n' | fold -w3 | head -n1", "yyy\n"],
  [
    "fmt evens out lines",
    "echo 'The quick brown fox jumps over the lazy dog. It barks, and then it goes back to sleep again.' | fmt -w 30",
    "The quick brown fox jumps\nover the lazy dog. It barks,\nand then it goes back to\nsleep again.\n",
  ],
  ["fmt keeps paragraphs and indents", "printf 'a\\nb.\\nc\\n\\n  d\\n  e\\nf\\n' | fmt", "a b.  c\n\n  d e\nf\n"],
  ["fmt refills only behind a prefix", "printf '# a\\n# b\\ncode\\nmore\\n' | fmt -p '#'", "# a b\ncode\nmore\n"],
  ["fmt hangs a tagged paragraph", "echo 'aaa bbb ccc ddd eee' | fmt -t -w 12", "aaa bbb ccc\n   ddd eee\n"],
  ["fmt splits and spaces evenly", "printf 'a   b.   c\\nd\\n' | fmt -su", "a b.  c\nd\n"],
  [
    "fmt lays out a long paragraph in parts",
    "seq 3000 | fmt | tail -n 2",
    "2977 2978 2979 2980 2981 2982 2983 2984 2985 2986 2987 2988 2989 2990\n2991 2992 2993 2994 2995 2996 2997 2998 2999 3000\n",
  ],
  ["nl skips empty lines", "printf 'a\\n\\nb' | nl", "     1\ta\n       \n     2\tb\n"],
  ["nl formats numbers", "seq 2 | nl -nrz -w3 -v-1 -i5 -s': '", "-01: 1\n004: 2\n"],
  [
    "nl numbers by section and by pattern",
    "printf '%s\\n' '\\:\\:\\:' h '\\:\\:' a b '\\:' f | nl -ha -bpb",
    "\n     1\th\n\n       a\n     1\tb\n\n       f\n",
  ],
  ["nl joins empty lines", "printf '\\n\\n\\n\\n' | nl -ba -l2", "       \n     1\t\n       \n     2\t\n"],
  ["rev keeps characters whole", "printf 'aé😀\\nxy' | rev", "😀éa\nyx"],
  [
    "expand follows tab stops",
    "printf 'a\\tb\\tc\\td\\n' > f; expand f; expand -t 2,5 f; expand -t 2,+3 f",
    "a       b       c       d\na b  c d\na b  c  d\n",
  ],
  ["expand leaves later tabs", "printf '\\ta\\tb\\n' | expand -i -4", "    a\tb\n"],
  [
    "expand refuses bad stops",
    "expand -t 0; expand -t 4,2; expand -t x",
    {
      stdout: "",
      stderr:
        "expand: tab size cannot be 0\nexpand: tab sizes must be ascending\nexpand: tab size contains invalid character(s): ‘x’\n",
      exitCode: 1,
    },
  ],
  [
    "unexpand converts the start, or all",
    "echo '        a       b' > f; unexpand f; unexpand -a f; unexpand -t4 f",
    "\ta       b\n\ta\tb\n\t\ta\t\tb\n",
  ],
  ["unexpand leaves a single space", "echo 'abc d' | unexpand -t4", "abc d\n"],
  [
    "column fills columns or rows",
    "seq 7 | column -c 24; seq 7 | column -xc 24",
    "1\t4\t7\n2\t5\n3\t6\n1\t2\t3\n4\t5\t6\n7\n",
  ],
  ["column aligns a table by width", "printf 'a b c\\n日本 d\\n' | column -t", "a     b  c\n日本  d  \n"],
  [
    "column names, orders and aligns",
    "printf 'a,,1\\nbb,x,22\\n' | column -t -s, -N K,V,N -R N -H V -O N -o ' | '",
    " N | K\n 1 | a\n22 | bb\n",
  ],
  [
    "column wraps and truncates",
    "echo 'aaaaaaaaaa bbbbbbbb c' | column -t -c 14 -W1 -T2",
    "aaaaa  bbbb  c\naaaaa        \n",
  ],
  [
    "column prints JSON",
    "printf 'a 1\\nb\\n' | column -J -N K,V -n rows",
    '{\n   "rows": [\n      {\n         "k": "a",\n         "v": "1"\n      },{\n         "k": "b",\n         "v": null\n      }\n   ]\n}\n',
  ],
  [
    "column draws a tree",
    "printf '1 0 a\\n2 1 b\\n3 1 c\\n4 2 d\\n' | column -i1 -p2 -r3",
    "1  0  a\n2  1  ├─b\n4  2  │ └─d\n3  1  └─c\n",
  ],
  [
    "column refuses an unknown name",
    "echo a | column -t -R X",
    { stdout: "", stderr: "column: undefined column name 'X'\n", exitCode: 1 },
  ],
]);
