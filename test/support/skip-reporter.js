/** Names every skipped test. In CI, where everything a test needs is installed, a skip fails the run. */
export default class SkipReporter {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    for (const test of skipped) console.log(`skipped: ${test.fullName}`);
    if (process.env.CI && skipped.length > 0) {
      console.error(`${skipped.length} skipped, which fails a CI run`);
      process.exitCode = 1;
    }
  }
}
