// A vitest fixture: each test gets a fresh project tree, built by a script and never written to disk.
import { Shell } from "memsh";
import { test as base, expect } from "vitest";

const test = base.extend<{ sh: Shell }>({
  sh: async ({ task }, use) => {
    const sh = new Shell({ cwd: "/project", env: { TEST_NAME: task.name } });
    await sh.run(`
      mkdir src
      for name in cart order; do echo "// TODO: $name" > src/$name.ts; done
    `);
    await use(sh);
    await sh.close();
  },
});

test("a script edits the tree", async ({ sh }) => {
  await sh.run("sed -i s/TODO/DONE/ src/cart.ts");
  expect(sh.fs.readFileSync("/project/src/cart.ts", "utf8")).toBe("// DONE: cart\n");
});

test("the next test starts afresh", async ({ sh }) => {
  expect((await sh.run("grep -rl TODO src")).stdout).toBe("src/cart.ts\nsrc/order.ts\n");
});
