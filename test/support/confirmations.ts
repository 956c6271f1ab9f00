import { DefaultReporter } from "vitest/node";

/** Reports only the rows that went to the real tools. Vitest would list every other test as skipped. */
export class Confirmations extends DefaultReporter {
  printTestModule() {}

  reportTestSummary() {
    const modules = this.ctx.state.getTestModules();
    const count = (state) => modules.flatMap((module) => [...module.children.allTests(state)]).length;
    this.log(`confirm: ${count("passed")} passed, ${count("failed")} failed`);
    if (count("passed") === 0) process.exitCode = 1;
  }
}
