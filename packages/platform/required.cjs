// The libraries that must load synchronously, yet only on first use. Of the ways to do that, a plain `require` is the
// one that bundlers and tracers follow, so the build keeps this file as CommonJS.
exports.memfs = () => require("memfs");
exports.memfsCore = () => require("@jsonjoy.com/fs-core");
exports.re2 = () => require("re2js");

// Each is spelled out, so that a tracer takes it along. webpack would try to bundle a `new URL`, and fail on a folder.
exports.files = () => ({
  "guest-worker.js": `${__dirname}/guest-worker.js`,
  "metered-engines": `${__dirname}/metered-engines`,
  "python-library": `${__dirname}/python-library`,
});
