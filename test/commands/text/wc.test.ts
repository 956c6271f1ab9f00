import { scripts } from "../../support/run.js";

scripts([
  ["pads for a pipe, and not for one count", "echo a b | wc; echo a b | wc -w", "      1       2       4\n2\n"],
  [
    "pads to the total size of files",
    "seq 100 > f; wc f f; wc -l < f",
    "100 100 292 f\n100 100 292 f\n200 200 584 total\n100\n",
  ],
  ["counts characters and width", "printf 'é日\\tx\\n\\xff\\n' | wc -mcL", "      6      10       9\n"],
  ["takes no word from control characters", "printf '\\1 a\\1b\\xc2\\xa0c\\n' | wc -w", "2\n"],
  ["counts a character that two reads divide", "yes é | head -n 100000 > f; wc -lwm f", "100000 100000 200000 f\n"],
  [
    "reports a directory and a missing file",
    "wc . nope",
    {
      stdout: "      0       0       0 .\n      0       0       0 total\n",
      stderr: "wc: .: Is a directory\nwc: nope: No such file or directory\n",
      exitCode: 1,
    },
  ],
  ["reads names from a file", "echo a > f; printf 'f\\0f\\0' | wc --files0-from=-", "1 1 2 f\n1 1 2 f\n2 2 4 total\n"],
]);
