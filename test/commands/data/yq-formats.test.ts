import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { run, scripts } from "../../support/run.js";

const failure = (message) => ({ stdout: "", exitCode: 1, stderr: expect.stringContaining(message) });
/** Rows of `[title, input, script, expected, options?]`. The input is the file `f.EXTENSION`. */
const withFile = (extension, rows) =>
  scripts(
    rows.map(([title, text, script, expected, options]) => [
      title,
      script,
      expected,
      { files: { [`f.${extension}`]: text }, ...options },
    ]),
  );

describe("as yq 4.53 does", () => {
  withFile("toml", [
    [
      "a TOML edit keeps comments, inline tables and the spelling of numbers",
      "# top\nmask = 0xFF # bits\n\n# needs\n[deps]\n# pinned\nlog = '1'\nhttp = { v = 2, tls.on = true }\n",
      "yq -i '.deps.http.v += 1' f.toml; cat f.toml",
      '# top\nmask = 0xFF  # bits\n\n# needs\n[deps]\n# pinned\nlog = "1"\nhttp = { v = 3, tls = { on = true } }\n',
    ],
    [
      "arrays of tables, and comments in an array",
      "l = [\n  # one\n  1,\n  2\n]\n[[bin]]\nn = 1\n[bin.opt]\nx = 1\n[[bin]]\nn = 2\n",
      "yq f.toml; yq -oj -I0 .bin f.toml",
      'l = [\n  # one\n  1,\n\n  2,\n]\n[[bin]]\nn = 1\n\n[bin.opt]\nx = 1\n[[bin]]\nn = 2\n[{"n":1,"opt":{"x":1}},{"n":2}]\n',
    ],
    ["keys that are numbers keep their order", "2 = 1\n1 = 2\n", "yq -oj -I0 f.toml", '{"2":1,"1":2}\n'],
  ]);

  withFile("xml", [
    [
      "a DOCTYPE with declarations, and unknown entities",
      '\n<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x>">]><a k=v on>&e; &#233; &amp; R&D<![CDATA[ ]]></a>',
      "yq -oj -I0 f.xml; yq -oy --xml-skip-directives --xml-skip-proc-inst keys f.xml",
      '{"+p_xml":"version=\\"1.0\\"","+directive":"DOCTYPE a [<!ENTITY e \\"x>\\">]","a":{"+content":"&e; é & R&D","+@k":"v","+@on":"on"}}\n- a\n',
    ],
    [
      "a declared encoding",
      Buffer.from('<?xml version="1.0" encoding="windows-1251"?><a>\xe4\xe0</a>', "latin1"),
      "yq -oy .a f.xml",
      "да\n",
    ],
    [
      "comments stay where they are",
      "<!-- top -->\n<a>\n<!-- first -->\n<i>1</i>\n<!-- second -->\n<i>2<!-- in --></i>\n<?go now?></a>",
      "yq '.a.i[0] = 5' f.xml; yq -oy .a.i f.xml",
      '<!-- top -->\n<a><!-- first -->\n  <i>5</i><!-- second -->\n  <i>2<!-- in --></i><?go now?>\n</a>\n- "1"\n# second\n\n- "2" # in\n',
    ],
    [
      "namespaces",
      '<p:a xmlns:p="u" p:k="1"/>',
      "for o in raw-token=true raw-token=false keep-namespace=false; do yq -oj -I0 --xml-$o f.xml; done",
      '{"p:a":{"+@xmlns:p":"u","+@p:k":"1"}}\n{"u:a":{"+@xmlns:p":"u","+@u:k":"1"}}\n{"a":{"+@p":"u","+@k":"1"}}\n',
    ],
    ["strict XML", "<a>&nbsp;</a>", "yq --xml-strict-mode f.xml", failure("invalid character entity &nbsp;")],
  ]);

  withFile("ini", [
    [
      "INI's quotes, continued lines and repeated sections",
      '\ufefftop: 1\r\n[s]\r\nq = "a b" ; why\r\nlonger = x \\\r\n  y\r\n[t]\r\n[s]\r\nh = `#1`',
      "yq -oj -I0 f.ini; yq -oj f.ini | yq -pj -oi",
      '{"top":"1","s":{"q":"a b","longer":"x y","h":"#1"},"t":{}}\ntop = 1\n\n[s]\nq      = a b\nlonger = x y\nh      = `#1`\n\n[t]\n',
    ],
    ["a line of INI without a value", "[s]\nflag\n", "yq f.ini", failure("delimiter not found: flag")],
  ]);
});

describe("where yq loses data", () => {
  withFile("toml", [
    [
      "values stay in their tables, and empty arrays stay",
      "[p]\nwho = [{ n = 1 }]\nlic = { f = 2 }\nstd = []\n",
      "yq '.top = 1' f.toml",
      "top = 1\n\n[p]\nstd = []\nlic = { f = 2 }\n[[p.who]]\nn = 1\n",
      { own: "yq loses data here" },
    ],
    [
      "every comment of TOML stays",
      "l = [\n  1, # a\n]\n# b\ni = { x = 1 } # c\n# d\n[[t]] # e\nd = 2020-01-02\n# f\n",
      "yq f.toml",
      "l = [\n  1,\n  # a\n]\n# b\ni = { x = 1 }  # c\n# d\n[[t]]  # e\nd = 2020-01-02\n# f\n",
      { own: "yq refuses TOML's dates" },
    ],
    [
      "a key that is set twice",
      "a = 1\na = 2\n",
      "yq f.toml",
      failure("toml: line 2"),
      { own: "memsh refuses what yq misreads" },
    ],
    [
      "deep TOML",
      `a = ${"[".repeat(5000)}${"]".repeat(5000)}`,
      "yq f.toml",
      failure("max depth"),
      { own: "the limit is memsh's" },
    ],
  ]);

  withFile("xml", [
    [
      "a comment between elements with attributes",
      '<a><i k="1"/><!-- x --><!-- y --><i k="2"/></a>',
      "yq -I0 f.xml",
      '<a><i k="1"></i><!-- x   y --><i k="2"></i></a>\n',
      { own: "yq loses data here" },
    ],
    [
      "an edit declares the encoding that it writes",
      Buffer.from("<?xml version='1.0' encoding='latin1'?><a>\xe9</a>", "latin1"),
      "yq -i . f.xml; cat f.xml",
      "<?xml version='1.0' encoding='UTF-8'?>\n<a>é</a>\n",
      { own: "yq keeps the wrong declaration" },
    ],
    [
      "XML that is cut short",
      "<a>\n<b>1</b>",
      "yq -i . f.xml",
      failure("line 2: <a> is not closed"),
      { own: "memsh refuses what yq misreads" },
    ],
    [
      "crossed tags",
      "<a><b></a></b>",
      "yq f.xml",
      failure("<b> is closed by </a>"),
      { own: "memsh refuses what yq misreads" },
    ],
    ["UTF-16", Buffer.from("\ufeff<a/>", "utf16le"), "yq f.xml", failure("UTF-16"), { own: "the wording is memsh's" }],
    ["deep XML", "<a>".repeat(5000), "yq f.xml", failure("max depth"), { own: "the limit is memsh's" }],
  ]);

  withFile("ini", [
    [
      "an INI edit keeps comments and the default section",
      "[DEFAULT]\na = 1\n; view\n[s]\n# pick\nk = x ; or y\nurl = h#top\n",
      "yq -i '.s.k = \"z\"' f.ini; cat f.ini",
      "[DEFAULT]\na = 1\n\n; view\n[s]\n# pick\nk   = z ; or y\nurl = h#top\n",
      { own: "yq loses data here" },
    ],
    [
      "what INI cannot hold",
      "[s]\n",
      "yq -i '.s.l = [1]' f.ini",
      failure("'l' is a seq"),
      { own: "yq loses data here" },
    ],
  ]);

  withFile("properties", [
    [
      "a property that is also a prefix",
      "# C:\\\rlog.a.size = 1\rlog.a = file\r",
      "yq -oj -I0 f.properties; yq f.properties",
      '{"log":{"a.size":"1","a":"file"}}\n# C:\\\nlog.a.size = 1\nlog.a = file\n',
      { own: "yq loses data here" },
    ],
  ]);
  withFile("csv", [
    [
      "lines that end in CR alone",
      "a,b\r1, 2\r",
      "yq -oj -I0 f.csv",
      '[{"a":1,"b":2}]\n',
      { own: "yq loses data here" },
    ],
  ]);
  withFile("hcl", [
    ["a format that memsh lacks", "a = 1\n", "yq f.hcl", failure("'hcl' is not supported"), { own: "yq has it" }],
  ]);
});

describe("what is written is read back", () => {
  const textOf = (characters, minLength = 0) =>
    fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength: 5 });
  const record = (key, value) => fc.dictionary(key, value, { minKeys: 1, maxKeys: 4, noNullPrototype: true });
  const text = textOf(" \n\t\"'`\\#;=:.,[]<>&-a1é😀");
  const name = textOf("abé", 1);
  const sample = (arbitrary, numRuns = 400) => fc.sample(arbitrary, { seed: 9, numRuns });

  async function roundTrip(format, value, options = "") {
    const stdin = JSON.stringify(value);
    const result = await run(`yq -pj -o ${format} | tee text | yq -p ${format} -oj ${options}; cat text >&2`, {
      stdin,
    });
    expect(JSON.parse(result.stdout)).toEqual(value);
    return result.stderr;
  }

  test("TOML, also by another parser", async () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(text, textOf("\0\x07\x7f\r\u00a0"), fc.integer(), fc.boolean(), fc.constantFrom(0.5, 1e-9, 1e30)),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(text, tie("value"), { maxKeys: 3, noNullPrototype: true }),
      ),
    }));
    const table = { ...sample(value) };
    expect(parseToml(await roundTrip("toml", table))).toEqual(table);
  });

  test("TOML with a comment at any line keeps them all", async () => {
    const lines = [
      "l = [",
      "1,",
      "{ a = [",
      "2",
      "] },",
      "]",
      "d.e = {}",
      "[t.u]",
      "[[t.v]]",
      "k = []",
      "[t]",
      "[[w]]",
    ];
    for (const marks of sample(fc.array(fc.nat(3), { minLength: 12, maxLength: 12 }), 30)) {
      const stdin = lines
        .map((line, at) => `${line}${marks[at] & 1 ? ` #a${at}` : ""}\n${marks[at] & 2 ? `#b${at}\n` : ""}`)
        .join("");
      const { stdout } = await run("yq -p toml -o toml", { stdin });
      expect(parseToml(stdout)).toEqual(parseToml(stdin));
      expect(stdout.match(/#\w+/g).sort()).toEqual(stdin.match(/#\w+/g).sort());
    }
  });

  test("XML", async () => {
    const content = text.map((inner) => `(${inner})`);
    const { element } = fc.letrec((tie) => ({
      element: fc.oneof(
        { maxDepth: 3 },
        content,
        fc.record({ "+content": content, "+@k": text }, { noNullPrototype: true }),
        record(name, fc.oneof(tie("element"), fc.array(tie("element"), { minLength: 2, maxLength: 3 }))),
      ),
    }));
    await roundTrip("xml", { all: { item: sample(element) } });
  });

  test("INI", async () => {
    const key = textOf('a.=:"#;[', 1).filter((word) => !/^#\d/.test(word));
    const value = text.filter((word) => !word.includes('"""'));
    await roundTrip("ini", { ...sample(record(key, value)) });
  });

  test("properties", async () => {
    await roundTrip("props", Object.assign({}, ...sample(record(textOf("ab =:#!\\\né", 1), text))));
  });

  test("CSV, TSV and JSON", async () => {
    const rows = sample(fc.tuple(text, text)).map(([a, b]) => ({ a: `${a}x`, b: `x${b}` }));
    for (const format of ["csv", "tsv", "json"]) await roundTrip(format, rows, "--csv-auto-parse=false");
  });
});
