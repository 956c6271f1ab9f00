import {
  CommandError,
  type Context,
  compareText,
  costOfMoving,
  defineCommand,
  mapInSteps,
  openOperand,
  perform,
  quoteNameIfNeeded,
  sortInSteps,
  type Work,
} from "../../kit/index.js";

interface Item {
  name: string;
  /** How many items that must come before it are not yet printed; -1 once it is printed itself. */
  waitsFor: number;
  successors: Item[];
}

const ITEM_BYTES = 200;

export const tsort = defineCommand({
  name: "tsort",
  summary: "Order names so that the first of each pair comes before the second",
  operands: { name: "[FILE]", complete: "path" },

  async run(ctx, { operands: [name = "-"] }) {
    const items = new Map<string, Item>();
    let first: Item | undefined;
    for await (const block of openOperand(ctx, name).blocks()) {
      for (const [word] of block.matchAll(/[^ \t\n]+/g)) {
        const pause = ctx.tick();
        if (pause) await pause;
        const item = items.get(word) ?? { name: word, waitsFor: 0, successors: [] };
        ctx.hold(word.length + (items.size < items.set(word, item).size ? ITEM_BYTES : 8));
        if (first !== undefined && first !== item) {
          first.successors.push(item);
          item.waitsFor++;
        }
        first = first === undefined ? item : undefined;
      }
    }
    const label = quoteNameIfNeeded(name);
    if (first !== undefined) throw new CommandError(`${label}: input contains an odd number of tokens`);
    const sorted = await perform(sortInSteps([...items.values()], byName), ctx);
    await perform(printInOrder(ctx, sorted, label), ctx);
  },
});

function byName(left: Item, right: Item): number {
  return compareText(left.name, right.name);
}

function* printInOrder(ctx: Context, items: Item[], label: string): Work {
  yield* mapInSteps(items, ({ successors }) => successors.reverse());
  for (let left = items; ; ) {
    const ready = left.filter(({ waitsFor }) => waitsFor === 0);
    for (const item of ready) {
      ctx.stdout.queue(`${item.name}\n`);
      item.waitsFor = -1;
      for (const next of item.successors) if (--next.waitsFor === 0) ready.push(next);
      yield 1;
    }
    left = left.filter(({ waitsFor }) => waitsFor > 0);
    if (left.length === 0) return;
    ctx.fail(`${label}: input contains a loop:`);
    yield* breakLoop(ctx, left);
  }
}

/** Walks backwards along edges until it meets its own trail, then reports that loop and drops one of its edges. */
function* breakLoop(ctx: Context, items: Item[]): Work {
  const trail = [items[0]];
  const places = new Map<Item, number>();
  for (let at = 1 % items.length; ; at = (at + 1) % items.length) {
    const item = items[at];
    const last = trail[trail.length - 1];
    const edge = item.successors.indexOf(last);
    yield 1 + costOfMoving(item.successors.length);
    if (edge < 0) continue;
    const place = places.get(item);
    if (place === undefined) {
      places.set(item, trail.push(item) - 1);
      continue;
    }
    for (const member of trail.slice(place).reverse()) ctx.warn(member.name);
    item.successors.splice(edge, 1);
    last.waitsFor--;
    return;
  }
}
