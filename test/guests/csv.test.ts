import fc from "fast-check";
import { expect, test } from "vitest";
import { RecordReader } from "../../packages/guests/csv.js";

function read(text, separator = ",") {
  const faults = [];
  const reader = new RecordReader({ separator, terminator: "\n", quoted: true }, (...fault) => faults.push(fault));
  const records = [...text.split(/(?<=\n)/).map((line) => reader.add(line)), reader.finish()];
  return { rows: records.flatMap((record) => (record === undefined ? [] : [record.fields])), faults };
}

test("reads back what was written, with either end of line or none at the last", () => {
  const field = fc.string({ unit: fc.constantFrom("a", " ", '"', ",", "😀", "\n", "\r"), maxLength: 4 });
  const table = fc.array(fc.array(field, { minLength: 2, maxLength: 4 }), { minLength: 1 });
  const marks = [fc.constantFrom(",", "😀"), fc.constantFrom("\n", "\r\n"), fc.boolean()];
  const property = fc.property(table, ...marks, (rows, separator, end, isEnded) => {
    const write = (text) => (/^[a ]*$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`);
    const text = rows.map((row) => row.map(write).join(separator)).join(end) + (isEnded ? end : "");
    expect(read(text, separator)).toEqual({ rows, faults: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("reports a fault with its line, and keeps the text", () => {
  expect(read('a\n"b"c",d\n"e\nf')).toEqual({
    rows: [["a"], ['b"c', "d"], ["e\nf"]],
    faults: [
      ["unescaped", 2],
      ["unterminated", 3],
    ],
  });
});
