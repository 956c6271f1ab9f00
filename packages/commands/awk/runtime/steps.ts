// Work on a long text counts as several of the program's steps, so that the budget is consulted in time.

export function stepsToMatch(characters: number): number {
  return characters >> 2;
}

/** For a loop of our own, over characters or elements. */
export function stepsToParse(items: number): number {
  return items >> 4;
}

/** For a native pass. */
export function stepsToCopy(characters: number): number {
  return characters >> 6;
}

/** For a text that has grown to this length, which is seldom copied. */
export function stepsToAppend(characters: number): number {
  return characters >> 8;
}
