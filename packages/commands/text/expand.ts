import { defineCommand } from "../../system/index.js";
import { FILES } from "./arguments.js";
import { ByteBuilder } from "./byte-builder.js";
import { convertAll, isBareList, TABS_OPTION, TabStops } from "./tab-stops.js";

const [BACKSPACE, TAB, NEWLINE, SPACE] = [8, 9, 10, 32];

export const expand = defineCommand({
  name: "expand",
  summary: "Turn tabs into spaces",
  operands: FILES,
  options: { initial: { short: "i", help: "leave tabs that follow text" }, tabs: TABS_OPTION },
  rewrite: (args) => args.map((arg, index) => (isBareList(arg, index, args) ? `-t${arg.slice(1)}` : arg)),

  run(ctx, { flags: { initial, tabs }, operands }) {
    const stops = new TabStops(tabs);
    const text = new ByteBuilder(ctx);
    let column = 0;
    let isConverting = true;
    return convertAll(ctx, operands, (units) => {
      let copied = 0;
      for (let at = 0; at < units.length; at++) {
        const unit = units.charCodeAt(at);
        if (unit === TAB && isConverting) {
          const gap = (stops.after(column) ?? column + 1) - column;
          text.add(units, copied, at);
          text.pad(gap);
          copied = at + 1;
          column += gap;
          continue;
        }
        column = unit === NEWLINE ? 0 : unit === BACKSPACE ? Math.max(0, column - 1) : column + 1;
        if (initial && unit !== SPACE) isConverting = unit === NEWLINE;
      }
      text.add(units, copied);
      return text.take();
    });
  },
});
