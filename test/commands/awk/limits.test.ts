import { scripts } from "../../support/run.js";

const brief = { limits: { timeoutMs: 100 } };
const small = { limits: { memoryBytes: 4 << 20 } };
const outOfTime = { limit: "timeoutMs" };
const outOfMemory = { limit: "memoryBytes" };

scripts([
  ["an empty loop", "awk 'BEGIN { for (;;); }'", outOfTime, brief],
  [
    "a loop inside a call inside an expression",
    "awk 'function f() { while (1); } BEGIN { x = 1 + f() }'",
    outOfTime,
    brief,
  ],
  [
    "a loop inside a comparison function",
    `awk 'function f(a, b, c, d) { while (1); } BEGIN { x[1]; x[2]; asort(x, y, "f") }'`,
    outOfTime,
    brief,
  ],
  ["endless operands", "awk 'BEGIN { ARGC = 1e15 } 1'", outOfTime, brief],
  ["recursion", "awk 'function f(n) { return f(n + 1) } BEGIN { f(0) }'", { limit: "depth" }],
  [
    "recursion through a comparison function",
    `awk 'function f(a, b, c, d, t) { asort(x, t, "f") } BEGIN { x[1]; x[2]; f() }'`,
    { limit: "depth" },
  ],
  ["a doubling string", `awk 'BEGIN { s = "x"; while (1) s = s s }'`, outOfMemory, small],
  ["a doubling record", `awk 'BEGIN { $0 = "x"; while (1) gsub(/x/, "&&&&&&&&&&&&&&&&") }'`, outOfMemory, small],
  ["a growing array", "awk 'BEGIN { while (1) a[n++] }'", outOfMemory, small],
  ["growing fields", `awk 'BEGIN { while (1) $(++n) = sprintf("%9999d", n) }'`, outOfMemory, small],
  ["a huge width", `awk 'BEGIN { printf "%*d", 1e12, 1 }'`, outOfMemory],
  ["a huge field number", "awk 'BEGIN { $1e12 = 1 }'", outOfMemory],
  ["an endless record", `awk 'BEGIN { while (1) printf "%999d", 1 }' | awk 1`, outOfMemory, small],
  [
    "memory that was freed is free again",
    `awk 'BEGIN { for (i = 0; i < 5000; i++) { a[i] = sprintf("%9999d", i); delete a[i - 1] } print length(a) }'`,
    "1\n",
    small,
  ],
  [
    "a cached program keeps no state",
    "for i in 1 2; do echo x | awk '/x/,/y/ { print ++n, a[1]++ }'; done",
    "1 0\n1 0\n",
  ],
  [
    "a program saved on Windows",
    "awk -f p.awk",
    "1\n",
    { files: { "p.awk": "\ufeffBEGIN {\r\n  print \\\r\n 1\r\n}\r\n" }, own: "memsh reads a BOM and CRLF" },
  ],
]);
