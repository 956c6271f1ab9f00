import { DefaultReporter } from "vitest/node";

const testsIn = (modules, state) => modules.flatMap((module) => [...module.children.allTests(state)]);
const nameOf = (test) => `${test.module.relativeModuleId} > ${test.fullName}`;

/** Fails a run in which a test was skipped: CI installs all that the tests need, so a skip there hides a gap. */
export class NoSkips {
  onTestRunEnd(modules) {
    for (const test of testsIn(modules, "skipped")) {
      console.error(`Skipped, which CI does not allow: ${nameOf(test)}`);
      process.exitCode = 1;
    }
  }
}

/** Reports only the rows that went to the real tools. Vitest would list every other test as skipped. */
export class Confirmations extends DefaultReporter {
  printTestModule() {}

  onTestRunEnd(modules, errors, reason) {
    this.modules = modules;
    super.onTestRunEnd(modules, errors, reason);
  }

  reportTestSummary() {
    const count = (state) => testsIn(this.modules, state).length;
    this.log(`confirm: ${count("passed")} passed, ${count("failed")} failed`);
  }
}
