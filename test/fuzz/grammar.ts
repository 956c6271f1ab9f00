import fc from "fast-check";

/** Each rule is a list of texts, in which `‹name›` stands for another rule. The first text of a rule must not recurse. */
export type Grammar = Record<string, string[]>;

const REFERENCE = /‹(\w+)›/g;
const MAX_DEPTH = 6;

/** Texts that a grammar derives from its `start` rule. They shrink towards the first text of each rule. */
export function sentences(grammar: Grammar): fc.Arbitrary<string> {
  const choices = fc.array(fc.noBias(fc.nat(9999)), { minLength: 120, maxLength: 120 });
  return choices.map((numbers) => {
    let used = 0;
    const derive = (rule: string, depth: number): string => {
      const texts = grammar[rule];
      const text = texts[depth > MAX_DEPTH ? 0 : (numbers[used++] ?? 0) % texts.length];
      return text.replace(REFERENCE, (_, name) => derive(name, depth + 1));
    };
    return derive("start", 0);
  });
}

/** A rule's texts, written with ` ¦ ` or a line break between them. `↵` is a newline within a text. */
export function rule(source: TemplateStringsArray): string[] {
  return source.raw[0]
    .trim()
    .split(/ ¦ |\n\s*/)
    .map((text) => text.replaceAll("↵", "\n").replaceAll("∅", "").replaceAll("\\`", "`").replaceAll("§", "$"));
}

export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
