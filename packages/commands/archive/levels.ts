const level = (short: string): { short: string; long: false; help: string } => ({
  short,
  long: false,
  help: `compress at level ${short}`,
});

export const LEVEL_OPTIONS = {
  1: { short: "1", long: "fast", help: "compress fastest" },
  2: level("2"),
  3: level("3"),
  4: level("4"),
  5: level("5"),
  6: level("6"),
  7: level("7"),
  8: level("8"),
  9: { short: "9", long: "best", help: "compress most" },
} as const;

/** The last level given. */
export function chosenLevel(given: readonly { key: string }[], usual: number): number {
  return Number(given.findLast(({ key }) => /^\d$/.test(key))?.key ?? usual);
}
