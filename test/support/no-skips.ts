/** A reporter that fails a run in which a test was skipped. CI installs all that they need, so a skip hides a gap. */
export default class NoSkips {
  onTestRunEnd(modules) {
    for (const test of modules.flatMap((module) => [...module.children.allTests("skipped")])) {
      console.error(`Skipped, which CI does not allow: ${test.module.relativeModuleId} > ${test.fullName}`);
      process.exitCode = 1;
    }
  }
}
