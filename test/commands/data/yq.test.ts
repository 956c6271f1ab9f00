import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { run, scripts } from "../../support/run.js";

const files = {
  "app.yml":
    "# app\nname: 'shop' # short\n\n# sizes\npool: {min: 1, max: 4}\nhosts:\n- id: a\n  up: true\n  # spare\n- id: b\n",
  "more.yml": "pool:\n  max: 9\nhosts: [c]\n",
  "many.yml": "k: a\n---\n# second\nk: b\n",
  "refs.yml": "base: &base\n  x: 1\nuse:\n  <<: *base\n  y: 2\n",
  "both.yml": "a: &a {k: 1, x: 1}\nb: &b {k: 2, y: 2}\nuse: {x: 0, <<: [*a, *b]}\n",
};

describe("as yq 4.53 does", () => {
  scripts(
    [
      [
        "a subscript after a path is read from the step before",
        "echo '{a: {b: {x: 1, y: 2}, k: x}, k: y}' | yq '.a.b[.k], .a[.k], (.a.b)[.k]'",
        "1\nnull\n2\n",
      ],
      [
        "keeps comments and styles, and drops blank lines",
        "yq . app.yml",
        "# app\nname: 'shop' # short\n# sizes\npool: {min: 1, max: 4}\nhosts:\n  - id: a\n    up: true\n    # spare\n  - id: b\n",
      ],
      [
        "paths, wildcards and slices",
        "yq '.name, .pool.m*, .hosts[-1].id, .hosts[1:], .nope' app.yml",
        "shop\n1\n4\nb\n- id: b\nnull\n",
      ],
      [
        "assignment keeps quoting and comments",
        'yq -i \'.name = "x" | .pool.max += 1 | .new.list[1] = "007" | del(.hosts[0])\' app.yml; cat app.yml',
        "# app\nname: 'x' # short\n# sizes\npool: {min: 1, max: 5}\nhosts:\n  - id: b\nnew:\n  list:\n    - null\n    - \"007\"\n",
      ],
      [
        "update of selected nodes",
        "yq '(.hosts[] | select(.id == \"b\") | .id) |= upcase | .hosts[].id' app.yml",
        "a\nB\n",
      ],
      ["a condition creates no keys", "yq '.hosts[] | select(.up | not)' app.yml", ""],
      [
        "keys and entries in order",
        "yq -oj -I0 '(keys), (.pool | to_entries), (.pool | with_entries(.key |= \"p\" + .)), (.pool | sort_keys(.))' app.yml",
        '["name","pool","hosts"]\n[{"key":"min","value":1},{"key":"max","value":4}]\n{"pmin":1,"pmax":4}\n{"max":4,"min":1}\n',
      ],
      [
        "collections",
        "yq -n -oj -I0 '[3, 1, 3, 2] | (sort, unique, reverse, map(. * 2), group_by(. > 1), any_c(. == 2), contains([1]))'",
        "[1,2,3,3]\n[3,1,2]\n[2,3,1,3]\n[6,2,6,4]\n[[3,3,2],[1]]\ntrue\ntrue\n",
      ],
      [
        "merges",
        "for m in '*' '*+' '*n' '*?'; do yq ea -oj -I0 \"select(fi == 0) $m select(fi == 1)\" app.yml more.yml; done",
        '{"name":"shop","pool":{"min":1,"max":9},"hosts":["c"]}\n{"name":"shop","pool":{"min":1,"max":9},"hosts":[{"id":"a","up":true},{"id":"b"},"c"]}\n{"name":"shop","pool":{"min":1,"max":4},"hosts":[{"id":"a","up":true},{"id":"b"}]}\n{"name":"shop","pool":{"min":1,"max":9},"hosts":["c"]}\n',
      ],
      [
        "reduces over files",
        "yq ea '. as $d ireduce ({}; . * $d) | .pool' app.yml more.yml; yq '. * load(\"more.yml\") | .hosts' app.yml",
        "min: 1\nmax: 9\n[c]\n",
      ],
      [
        "separates documents",
        "yq .k many.yml; yq -N .k many.yml; yq '{\"n\": .k}' many.yml; yq 'select(di == 1)' many.yml; yq ea '[.k]' many.yml; yq '.hosts[].id | split_doc' app.yml",
        "a\n---\nb\na\nb\nn: a\n---\nn: b\n# second\nk: b\n- a\n- b\na\n---\nb\n",
      ],
      ["splits into files", "yq -N -s '.k' many.yml; cat a.yml b.yml", "k: a\n# second\nk: b\n"],
      [
        "anchors",
        "yq '.base.x = 5' refs.yml; yq .use.x refs.yml 2>/dev/null; yq 'explode(.) | .use' refs.yml 2>/dev/null",
        "base: &base\n  x: 5\nuse:\n  !!merge <<: *base\n  y: 2\n1\nx: 1\ny: 2\n",
      ],
      [
        "attributes",
        'yq \'.pool style="" | .name line_comment="n" | .pool.min tag="!!str" | pick(["name", "pool"])\' app.yml; yq \'.pool.min | tag\' app.yml',
        "# app\nname: 'shop' # n\n# sizes\npool:\n  min: \"1\"\n  max: 4\n!!int\n",
      ],
      [
        "quotes only where needed",
        'yq -n \'["yes", "true", "1.0", "", "a: b", "- a", "a\\tb", "two\\nlines", "80:80"]\'',
        '- yes\n- "true"\n- "1.0"\n- ""\n- \'a: b\'\n- \'- a\'\n- "a\\tb"\n- |-\n  two\n  lines\n- 80:80\n',
      ],
      [
        "block scalars",
        "printf 'a: |+\\n  x\\n\\nb: >-\\n  c\\n  d\\nc: !Ref e\\n' | yq -I4 .",
        "a: |+\n    x\n\nb: >-\n    c d\nc: !Ref e\n",
      ],
      [
        "arithmetic groups to the right",
        'yq -n \'2 * 3 + 1, 7 / 2, 7 % 2, "a" + 1, 0x0F + 1, null // "d"\'',
        "8\n3.5\n1\na1\n0x10\nd\n",
      ],
      [
        "strings",
        'yq -n \'"v1.2" | (sub("(\\d)\\.", "${1}-"), test("^v"), capture("v(?P<n>\\d)"), split("."), "<\\(.)>", @base64, @uri)\'',
        'v1-2\ntrue\nn: "1"\n- v1\n- "2"\n<v1.2>\ndjEuMg==\nv1.2\n',
      ],
      [
        "the environment",
        "A=5 yq -n '.a = env(A) | .b = strenv(A) | .c = (\"${A}${B:-x}\" | envsubst)'",
        'a: 5\nb: "5"\nc: 5x\n',
      ],
      [
        "time",
        'echo 2024-02-28T23:00:00Z | yq \'. + "90m" | format_datetime("Mon 2 Jan 15:04")\'',
        "Thu 29 Feb 00:30\n",
      ],
      [
        "JSON",
        'echo \'{"2":1.50,"1":["no"]}\' > a.json; yq . a.json; yq -oy a.json; yq -P < a.json',
        '{\n  "2": 1.5,\n  "1": [\n    "no"\n  ]\n}\n"2": 1.5\n"1":\n  - no\n"2": 1.50\n"1":\n  - "no"\n',
      ],
      [
        "CSV with a BOM and CRLF",
        'printf \'\\xef\\xbb\\xbfa,b\\r\\n1,"x,""y"\\r\\n\' > a.csv; yq -oy a.csv; yq -ot a.csv; yq a.csv',
        '- a: 1\n  b: x,"y\na\tb\n1\t"x,""y"\na,b\n1,"x,""y"\n',
      ],
      ["YAML whose lines end in CR alone", "printf 'a: 1\\rb: x\\r' | yq .", "a: 1\nb: x\n"],
      ["YAML with a BOM and CRLF", "printf '\\xef\\xbb\\xbfa: 1 # c\\r\\nb: x' | yq .", "a: 1 # c\nb: x\n"],
      [
        "properties and variables",
        "yq -op .pool app.yml; yq -os .hosts app.yml; printf 'a.b=1\\na.l.0=x\\n' | yq -p props",
        'min = 1\nmax = 4\n_0_id=a\n_0_up=true\n_1_id=b\na:\n  b: "1"\n  l:\n    - x\n',
      ],
      [
        "XML",
        "echo '<a n=\"1\"><b>x &amp; y</b><b/></a>' > a.xml; yq -oy a.xml; yq '.a.c = 2' a.xml",
        'a:\n  +@n: "1"\n  b:\n    - x & y\n    -\n<a n="1">\n  <b>x &amp; y</b>\n  <b></b>\n  <c>2</c>\n</a>\n',
      ],
      [
        "TOML",
        "printf 'n = 1\\n[t]\\nl = [\"a\"]\\n' > a.toml; yq -oy a.toml; yq '.n = 2' a.toml",
        'n: 1\nt:\n  l:\n    - a\nn = 2\n\n[t]\nl = ["a"]\n',
      ],
      [
        "front matter",
        "printf -- '---\\na: 1\\n---\\ntext\\n' > p.md; yq -f process '.a = 2' p.md; yq -f extract .a p.md",
        "---\na: 2\n---\ntext\n1\n",
      ],
      [
        "a comment after a dash",
        "printf -- '# a\\n- 1\\n# b\\n- # c\\n  k: 1\\n' | yq --from-file <(echo '. # all')",
        "# a\n- 1\n# b\n- # c\n  k: 1\n",
      ],
      [
        "the first of several merged anchors wins",
        "yq -oj -I0 .use both.yml 2>/dev/null; yq --yaml-fix-merge-anchor-to-spec -oj -I0 '.use.k, .use' both.yml",
        '{"x":1,"k":1,"y":2}\n1\n{"x":0,"k":1,"y":2}\n',
      ],
      ["a merge brings its anchors", 'yq \'{"base": {"z": 0}} * . | .base\' refs.yml', "&base\nz: 0\nx: 1\n"],
      ["filter on a map", "yq '.pool | filter(. > 1)' app.yml", "[4]\n"],
      ["assignment on the right of //", "yq -n '(.n // (.n = 4)) *= 2'", "n: 8\n"],
      ["// with no input", 'yq \'select(.k == "a") | .k // "none"\' many.yml', "a\n"],
      ["an empty string keeps its quotes", "echo \"a: ''\" | yq '.a = \"x\"'", "a: 'x'\n"],
      ["floats", "yq -n '[3 / 2, 4 / 2, 1 / 100000, 1.5 * 1000000]'", "- 1.5\n- !!float 2\n- 1e-05\n- 1.5e+06\n"],
      [
        "embedded text keeps its ending",
        'yq -n -oj \'["a: 1", "a: 1\\n"] | .[] | from_yaml | .a = 2 | to_yaml\'',
        '"a: 2"\n"a: 2\\n"\n',
      ],
      [
        "layouts of times",
        `yq -n 'with_dtf("2 Jan 06 3:04PM -0700"; "31 dec 99 11:30PM +0100" | (. + "45m", tz("Asia/Tokyo"), to_unix))'
         yq -n -oj -I0 'with_dtf("02/01/2006"; ["01/02/2020", "02/01/2020"] | sort)'
         TZ=Asia/Kolkata yq -n '86400 | from_unix | format_datetime("002 _2 15:04:05.000 MST Z07:00")'`,
        '1 Jan 00 12:15AM +0100\n1 Jan 00 7:30AM +0900\n946679400\n["02/01/2020","01/02/2020"]\n002  2 05:30:00.000 IST +05:30\n',
      ],
      ["system", 'yq --security-enable-system-operator \'.name | system("tr"; ["a-z", "A-Z"])\' app.yml', "SHOP\n"],
      ["a file of an expression", "echo .name > e.yq; yq e.yq app.yml", "shop\n"],
      ["switches with a value", "yq --no-doc=true -P=false .k many.yml", "a\nb\n"],
      ["the version, by field", "yq --version | cut -d' ' -f3,4; yq -V | grep -c mikefarah", "version v4.53.2\n1\n"],
      ["an empty file", ": > e.yml; yq -i '.a = 1' e.yml; cat e.yml", "a: 1\n"],
    ],
    { files },
  );
});

const failure = (message, stdout = "") => ({ stdout, exitCode: 1, stderr: expect.stringContaining(message) });
const bomb = Array.from({ length: 12 }, (_, n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : "x")}]\n`).join(
  "",
);

describe("additions and failures", () => {
  scripts(
    [
      [
        "-j, -c and -r",
        "yq -jc .pool app.yml; yq -j .name app.yml; yq -jr .name app.yml",
        '{"min":1,"max":4}\n"shop"\nshop\n',
        { own: "these are the options of the other yq, which wraps jq" },
      ],
      ["jq's language", "yq 'if .pool then {name} else 0 end' app.yml", "name: shop\n", { own: "yq has no if" }],
      ["jq's language in place", "yq -i '{name}' app.yml", failure("invalid input text")],
      ["a bad expression", "yq '.a | nope' app.yml", failure('1:6: lexer: invalid input text "nope"')],
      ["-e", "yq -e .nope app.yml", failure("no matches found", "null\n")],
      ["a missing file", "yq . none", failure("open none: no such file")],
      [
        "bad YAML",
        "printf 'a: 1\\nb: [' | yq .",
        failure("bad file '-': yaml: line 2"),
        { own: "the wording is memsh's" },
      ],
      [
        "a failed edit",
        "yq -i '.k = 1 | select(di == 1) | error(\"no\")' many.yml || cat many.yml",
        { stdout: files["many.yml"] },
      ],
      ["system unless it is enabled", "yq -n 'system(\"true\")'", failure("disabled")],
      ["a command that fails", "yq -n --security-enable-system-operator 'system(\"false\")'", failure("exit status 1")],
      ["a day that does not exist", "yq -n '\"2023-02-29\" | to_unix'", failure("could not parse")],
      ["an unknown zone", "yq -n 'now | tz(\"Mars/Base\")'", failure("unknown time zone")],
      ["disabled operations", "yq --security-disable-env-ops -n 'env(HOME)'", failure("disabled")],
      [
        "an alias bomb",
        "yq .a11[0][0][0] bomb | wc -l; yq -oj bomb",
        failure("aliases expand", "1\n"),
        { own: "the limit is memsh's" },
      ],
      ["a cycle", "echo '&a [*a]' | yq -oj", failure("contains itself"), { own: "memsh refuses what yq misreads" }],
      ["deep YAML", "printf '[%.0s' {1..5000} | yq", failure("max depth"), { own: "the limit is memsh's" }],
      ["deep JSON", "printf '[%.0s' {1..5000} | yq -pj", failure("max depth"), { own: "the limit is memsh's" }],
    ],
    { files: { ...files, bomb } },
  );

  test("a runaway expression ends at the memory limit", async () => {
    const result = await run("yq -n '.[999999999] = 1'", { limits: { memoryBytes: 2 ** 25 } });
    expect(result.limit).toBe("memoryBytes");
  });
});

test("any text survives being written as YAML", async () => {
  const text = fc.string({ unit: fc.constantFrom(..." \n\t:#-'\"\\[]{},&*!|>?a1.é😀"), maxLength: 6 });
  const values = fc.sample(fc.tuple(text, text), { seed: 4, numRuns: 1500 }).map(([a, b]) => ({ [a]: [b, { k: a }] }));
  for (const style of ["", "flow", "single", "literal", "folded"]) {
    const script = `yq -pj '(.. | select(kind == "${style === "flow" ? "map" : "scalar"}")) style="${style}"'`;
    const { stdout } = await run(script, { stdin: JSON.stringify(values) });
    expect(parse(stdout, { schema: "failsafe" })).toEqual(values);
  }
}, 30_000);

test("a time survives any layout that shows all of it", async () => {
  const times = fc.sample(fc.integer({ min: -1e9, max: 4e9 }), { seed: 4, numRuns: 300 });
  for (const layout of ["Monday, January _2 2006 3:4:5pm Z0700", "2006 002 150405.000 -07:00:00"]) {
    const written = `from_unix | tz("America/St_Johns") | format_datetime("${layout}")`;
    const script = `yq -pj -oj 'map(${written} | with_dtf("${layout}"; to_unix))'`;
    const { stdout } = await run(script, { stdin: JSON.stringify(times) });
    expect(JSON.parse(stdout)).toEqual(times);
  }
});
