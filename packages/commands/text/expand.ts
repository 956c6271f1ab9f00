import { defineCommand } from "../../system/index.js";
import { FILES } from "./arguments.js";
import { convertAll, isBareList, TABS_OPTION, TabStops } from "./tab-stops.js";

export const expand = defineCommand({
  name: "expand",
  summary: "Turn tabs into spaces",
  operands: FILES,
  options: { initial: { short: "i", help: "leave tabs that follow text" }, tabs: TABS_OPTION },
  rewrite: (args) => args.map((arg, index) => (isBareList(arg, index, args) ? `-t${arg.slice(1)}` : arg)),

  run(ctx, { flags: { initial, tabs }, operands }) {
    const stops = new TabStops(tabs);
    let column = 0;
    let isConverting = true;
    return convertAll(ctx, operands, (units) => {
      let text = "";
      let copied = 0;
      for (let at = 0; at < units.length; at++) {
        const unit = units[at];
        if (unit === "\t" && isConverting) {
          const gap = (stops.after(column) ?? column + 1) - column;
          ctx.admit(2 * (text.length + gap));
          text += units.slice(copied, at) + " ".repeat(gap);
          copied = at + 1;
          column += gap;
          continue;
        }
        column = unit === "\n" ? 0 : unit === "\b" ? Math.max(0, column - 1) : column + 1;
        if (initial && unit !== " ") isConverting = unit === "\n";
      }
      return text + units.slice(copied);
    });
  },
});
