// How xargs divides its input.
import { CommandError, type Input } from "../../../system/index.js";

/** An argument, or null where a line of input ends. */
export type Item = string | null;

export interface ItemSyntax {
  /** With a delimiter, quotes and backslashes mean nothing. */
  delimiter: string | undefined;
  /** Whether blanks inside a line belong to the item. */
  wholeLines: boolean;
  /** An item that ends the input. */
  endMarker: string | undefined;
}

/** A mistake in the input. The items before it are still used. */
export class InputError extends CommandError {}

const PIECE = /([^ \t\n'"\\]+)|([ \t]+)|'([^'\n]*)'|"([^"\n]*)"|\\(.?)|(\n)|(.)/gs;

/** The items of the input, many at a time. Those before a mistake are given before it is thrown. */
export async function* readItems(input: Input, syntax: ItemSyntax): AsyncGenerator<Item[]> {
  if (syntax.delimiter !== undefined) {
    for await (const batch of input.batches(syntax.delimiter)) {
      const items: Item[] = [];
      for (const item of batch) items.push(item, null);
      yield items;
    }
    return;
  }
  const splitter = new Splitter(syntax);
  for await (const block of input.blocks()) {
    yield splitter.split(block);
    if (splitter.mistake) throw splitter.mistake;
    if (splitter.hasEnded) return;
  }
  yield splitter.split("\n");
}

class Splitter {
  mistake: InputError | undefined = undefined;
  hasEnded = false;
  private word: string | undefined = undefined;

  constructor(private readonly syntax: ItemSyntax) {}

  split(block: string): Item[] {
    const items: Item[] = [];
    PIECE.lastIndex = 0;
    for (let match = PIECE.exec(block); match && !this.hasEnded; match = PIECE.exec(block)) {
      const text = match[1] ?? match[3] ?? match[4] ?? match[5];
      if (text !== undefined) this.word = (this.word ?? "") + text;
      else if (match[7] !== undefined) {
        this.mistake = new InputError(
          `unmatched ${match[7] === "'" ? "single" : "double"} quote; by default quotes are special to xargs unless you use the -0 option`,
        );
        break;
      } else if (this.word === undefined) continue;
      else if (match[2] !== undefined && this.syntax.wholeLines) this.word += match[2];
      else {
        this.hasEnded = this.word === this.syntax.endMarker;
        if (!this.hasEnded) items.push(this.word);
        // A line that ends in a blank runs on into the next, since its newline finds no word to end.
        if (!this.hasEnded && match[6] !== undefined) items.push(null);
        this.word = undefined;
      }
    }
    return items;
  }
}
