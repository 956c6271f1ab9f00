// Plugins with the faults that a thread is there to contain.
export default (options) => ({
  ...options,
  plugins: [
    { name: "crash", run: () => process.exit(9) },
    { name: "hang", run: () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0) },
  ],
});
