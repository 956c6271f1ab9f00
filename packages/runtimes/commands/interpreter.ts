import { runGuest } from "../../guests/index.js";
import type { RuntimeCommand } from "../runtime.js";
import { programIn } from "./program.js";

/** A language whose own `main` reads its options and finds its script. */
export function interpreter(guest: "python" | "ruby" | "php"): RuntimeCommand {
  return {
    run: (ctx, args, directory) =>
      runGuest(ctx, guest, { hostPath: programIn(directory), args: [ctx.name, ...args], env: ctx.env }),
  };
}
