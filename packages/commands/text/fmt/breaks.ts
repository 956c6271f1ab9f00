// Chooses line breaks for a whole paragraph at once, weighing the same things as GNU fmt, so that the results agree.

export interface Word {
  text: string;
  /** The columns of space after it. */
  space: number;
  opensBracket: boolean;
  endsInPunctuation: boolean;
  /** Whether it ends as a sentence does, which an abbreviation also may. */
  hasStop: boolean;
  endsSentence: boolean;
  /** For the best layout of the rest of the paragraph in which this word starts a line: */
  cost: number;
  lineLength: number;
  nextBreak: number;
}

export interface Shape {
  width: number;
  goal: number;
  firstIndent: number;
  otherIndent: number;
  /** The length of the line above, if the paragraph is being laid out in parts; or else 0. */
  previousLength: number;
}

const LINE = 70 ** 2;
const AFTER_SENTENCE = -(50 ** 2);
const AFTER_ABBREVIATION = 600 ** 2;
const AFTER_PUNCTUATION = -(40 ** 2);
const BEFORE_BRACKET = -(40 ** 2);
/** For parting the first or the last word of a sentence from the rest; less for a long word. */
const WIDOW = 200 ** 2;
const ORPHAN = 150 ** 2;

function offGoal(columns: number): number {
  return 100 * columns * columns;
}

function ragged(columns: number): number {
  return 50 * columns * columns;
}

function breakCost(words: readonly Word[], index: number): number {
  const word = words[index];
  let cost = LINE;
  if (index > 0) {
    const before = words[index - 1];
    if (before.hasStop) cost += before.endsSentence ? AFTER_SENTENCE : AFTER_ABBREVIATION;
    else if (before.endsInPunctuation) cost += AFTER_PUNCTUATION;
    else if (index > 1 && words[index - 2].endsSentence) cost += Math.floor(WIDOW / (before.text.length + 2));
  }
  if (word.opensBracket) return cost + BEFORE_BRACKET;
  return word.endsSentence ? cost + Math.floor(ORPHAN / (word.text.length + 2)) : cost;
}

/** The cost of a line of `length` that is followed by word `next`, and of all the lines after it. */
function restCost(words: readonly Word[], next: number, length: number, goal: number): number {
  if (next === words.length) return 0;
  const { cost, nextBreak, lineLength } = words[next];
  return cost + offGoal(goal - length) + (nextBreak === words.length ? 0 : ragged(length - lineLength));
}

/** Fills in each word's `cost`, `lineLength` and `nextBreak`, from the last word to the first. */
export function chooseBreaks(words: readonly Word[], shape: Shape): void {
  for (let start = words.length - 1; start >= 0; start--) {
    const word = words[start];
    let best = Infinity;
    let length = (start === 0 ? shape.firstIndent : shape.otherIndent) + word.text.length;
    for (let next = start + 1; ; next++) {
      let cost = restCost(words, next, length, shape.goal);
      if (start === 0 && shape.previousLength > 0) cost += ragged(length - shape.previousLength);
      if (cost < best) {
        best = cost;
        word.nextBreak = next;
        word.lineLength = length;
      }
      if (next === words.length) break;
      length += words[next - 1].space + words[next].text.length;
      if (length >= shape.width) break;
    }
    word.cost = best + breakCost(words, start);
  }
}

/** The break at which to stop printing a paragraph that is not yet whole: before a cheap line, and late. */
export function choosePause(words: readonly Word[]): number {
  const CREDIT_PER_LINE = 9;
  let pause = words.length;
  let best = Infinity;
  for (let at = words[0].nextBreak; at < words.length; at = words[at].nextBreak) {
    const cost = words[at].cost - (words[words[at].nextBreak]?.cost ?? 0);
    if (cost < best) [pause, best] = [at, cost];
    best += CREDIT_PER_LINE;
  }
  return pause;
}
