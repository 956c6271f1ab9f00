import { expect, onTestFinished, test, vi } from "vitest";
import { storeLoose } from "../../../packages/commands/git/store/volume.js";

test("a limit that ends the write of an object is thrown, and not printed on the host's console", async () => {
  const log = vi.spyOn(console, "log");
  onTestFinished(() => log.mockRestore());
  const stop = () => Promise.reject(new Error("the deadline has passed"));
  const git = { fs: { stat: stop, mkdir: stop }, writer: { write: stop } };
  await expect(storeLoose(git, "/.git", "a".repeat(40), Buffer.from("x"))).rejects.toThrow("the deadline has passed");
  expect(log).not.toHaveBeenCalled();
});
