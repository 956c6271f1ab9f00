import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { go } from "../../packages/runtimes/index.js";
import { installPlugin } from "../../packages/runtimes/install/index.js";
import { Shell } from "../../packages/shell/index.js";
import { run, scripts } from "../support/run.js";
import { failure, isInstalled } from "./support.js";

const hasGo = isInstalled("go");

/** Declares rows as `scripts` does. A row's fourth item is its files. */
function goScripts(rows, limits = {}) {
  const options = (files) => ({ files, plugins: [go()], limits: { timeoutMs: 55_000, ...limits } });
  scripts(rows.map(([title, script, expected, files]) => [title, script, expected, options(files)]));
}

const withoutTimes = (command) => `${command} 2>&1 | sed -E 's/[0-9]+\\.[0-9]+s/TIME/'; echo "\${PIPESTATUS[0]}"`;
const main = (body) => ({ "main.go": `package main\n\nfunc main() {\n${body}\n}\n` });

const MODULE = {
  "go.mod": "module example.com/shop // a comment\n\ngo 1.22\n\nreplace (\n\texample.com/tax => ./third\n)\n",
  "main.go": `package main

import (
	"embed"
	"example.com/shop/internal/cart"
	"example.com/tax"
)

//go:embed data
var data embed.FS
var version = "none"

func main() {
	text, _ := data.ReadFile("data/prices.json")
	var prices []int
	json.Unmarshal(text, &prices)
	fmt.Println(tax.Add(cart.Total(prices)), version, edition, os.Args[1:])
}
`,
  "plain.go": '//go:build !gold\n\npackage main\n\nconst edition = "plain"\n',
  "gold.go": '//go:build gold\n\npackage main\n\nconst edition = "gold"\n',
  "other_windows.go": "package main\n\nconst edition = 0\n",
  "data/prices.json": "[10, 20, 70]",
  "third/go.mod": "module example.com/tax\n\ngo 1.22\n",
  "third/tax.go": "package tax\n\nfunc Add(n int) int { return n * 6 / 5 }\n",
  "internal/cart/cart.go": `package cart

func Total[N int | float64](prices []N) (sum N) {
	results := make(chan N)
	for _, price := range prices {
		go func() { time.Sleep(time.Millisecond); results <- price }()
	}
	for range prices {
		sum += <-results
	}
	return sum
}
`,
  "internal/cart/testdata/want": "3",
  "internal/cart/cart_test.go": `package cart

func TestMain(m *testing.M) { fmt.Println("setting up"); m.Run() }

func TestTotal(t *testing.T) {
	t.Run("ints", func(t *testing.T) {
		want, _ := os.ReadFile("testdata/want")
		if got := fmt.Sprint(Total([]int{1, 2})); got != string(want) {
			t.Errorf("got %s", got)
		}
	})
	t.Run("later", func(t *testing.T) { t.Skip("not yet") })
}
`,
  "internal/cart/example_test.go": `package cart_test

import "example.com/shop/internal/cart"

func ExampleTotal() {
	fmt.Println(cart.Total([]float64{0.5, 1}))
	// Output: 1.5
}
`,
};

describe.skipIf(!hasGo)("go", () => {
  describe("scripts", () =>
    goScripts([
      [
        "a file without its imports",
        `echo 'package main' > /main.go; echo 'func main() { fmt.Println("hello") }' >> /main.go; go run /main.go`,
        "hello\n",
      ],
      ["bare statements", `echo 'fmt.Println(strings.ToUpper("hello"))' | go`, "HELLO\n"],
      [
        "statements among declarations, by a shebang",
        "chmod +x s; ./s x",
        "x 2\nx 4\nlast\n",
        {
          s: '\ufeff#!/usr/bin/env go\r\nvar n = 2\r\nfor i := 1; i < 3; i++ { show(i) } // twice\r\nfunc show(i int) { f.Println(os.Args[1], i*n) }\r\nimport f "fmt"\r\nfunc() { f.Println("last") }()',
        },
      ],
      [
        "packages that share a name, and a variable that has one's",
        "go run .",
        "0 true 1\n",
        {
          ...main("fmt.Println(rand.IntN(1), secret(), path.N)"),
          "b.go":
            "package main\nvar path struct{ N int }\nfunc secret() bool { path.N++; return rand.Reader != nil }\n",
        },
      ],
      [
        "arguments, environment, directory, files and status",
        `cd /tmp; A=1 go -e 'd, _ := os.Getwd(); os.WriteFile("f", []byte(d+os.Getenv("A")+os.Args[1]), 0o666); os.Exit(3)' -x; echo $?; cat f`,
        { stdout: "3\n/tmp1-x", stderr: "exit status 3\n" },
      ],
      [
        "streams",
        "yes | go run main.go | head -2",
        "Y\nY\n",
        main("for s := bufio.NewScanner(os.Stdin); s.Scan(); { fmt.Println(strings.ToUpper(s.Text())) }"),
      ],
      [
        "nothing of the host",
        `go run main.go ${import.meta.filename}`,
        "true true true\n",
        main(`_, a := os.Stat(os.Args[1]); _, b := os.Stat("/.go/pkg/fmt.a")
          fmt.Println(a != nil, b != nil, exec.Command("/bin/ls").Run() != nil)`),
      ],
    ]));

  describe("errors", () =>
    goScripts([
      [
        "keep their columns after an added import",
        "go run a.go",
        { exitCode: 1, stderr: "# command-line-arguments\n./a.go:1:41: undefined: x\n" },
        { "a.go": "package main; func main() { fmt.Println(x) }" },
      ],
      ["in bare statements", "printf 'println()\\n  y()' | go", failure(1, "./stdin.go:2:3: undefined: y")],
      ["a panic", "go run main.go", failure(2, "/home/user/main.go:4"), main('panic("no")')],
      ["a missing file", "go run no.go", failure(1, "stat no.go: No such file or directory")],
      ["a module to download", `go -e 'import "example.org/x"'`, failure(1, "modules are not downloaded")],
      [
        "a cycle",
        "go build ./a",
        failure(1, "import cycle not allowed: m/a imports m/b imports m/a"),
        { "go.mod": "module m", "a/a.go": 'package a; import "m/b"', "b/b.go": 'package b; import "m/a"' },
      ],
      ["a newer Go", "go build", failure(1, "requires go >= 1.999"), { "go.mod": "module m\ngo 1.999\n" }],
      ["source is not written over", "go build -o main.go", failure(1, "is not a program"), main("")],
      ["a flag that is not supported", "go test -race", failure(2, "-race is not supported")],
      ["an unknown flag", "go build -zzz", failure(2, "not defined: -zzz")],
      ["another target", "GOOS=linux go build", failure(2, "only GOOS=wasip1")],
      ["an unknown command", "go nowhere", failure(2, "unknown command")],
    ]));

  describe("limits", () => {
    test("an endless program is stopped", async () => {
      const stop = new AbortController();
      const shell = new Shell({ plugins: [go()], limits: { timeoutMs: 55_000 } });
      await shell.run(`echo 'package main; func main() { fmt.Println("on"); for {} }' >spin.go; go build spin.go`);
      expect(await shell.run("./spin", { timeoutMs: 500 })).toMatchObject({ limit: "timeoutMs" });
      const result = await shell.run("go run spin.go", { signal: stop.signal, onStdout: () => stop.abort() });
      expect(result.exitCode).toBeGreaterThan(128);
    });
    goScripts([
      ["memory", "go -e 'var all [][]byte; for { all = append(all, make([]byte, 1<<20)) }'", { limit: "memoryBytes" }],
    ]);
  });

  describe("a module", () =>
    goScripts([
      ["runs", "go run . a; go mod tidy", "120 none plain [a]\n", MODULE],
      ["builds", "go build -tags gold -ldflags '-s -X main.version=2' && ./shop", "120 2 gold []\n", MODULE],
      [
        "is built again when it changes",
        "go run .; sed -i s/6/7/ third/tax.go; go run .",
        "120 none plain []\n140 none plain []\n",
        MODULE,
      ],
      [
        "is started",
        "go mod init example.com/m; cat go.mod; go mod init again",
        { exitCode: 1, stdout: expect.stringMatching(/^module example.com\/m\n\ngo 1\.\S+\n$/) },
      ],
      [
        "uses vendor",
        "go run .",
        "7\n",
        {
          "go.mod": "module m\n",
          "vendor/example.org/x/x.go": "package seven\nconst N = 7\n",
          "main.go": 'package main\nimport "example.org/x"\nfunc main() { fmt.Println(seven.N) }\n',
        },
      ],
      ["has a version", "go version", { stdout: expect.stringMatching(/^go version go1\.\S+ wasip1\/wasm\n$/) }],
    ]));

  describe("test", () =>
    goScripts([
      [
        "without a module",
        withoutTimes("go test / -v"),
        "=== RUN   TestAdd\n--- PASS: TestAdd (TIME)\nPASS\nok  \tcommand-line-arguments\tTIME\n0\n",
        {
          "/math_test.go":
            'package main\nimport "testing"\nfunc TestAdd(t *testing.T) { if 1+1 != 2 { t.Error("broken") } }\n',
        },
      ],
      [
        "every package",
        withoutTimes("go test ./..."),
        "?   \texample.com/shop\t[no test files]\nok  \texample.com/shop/internal/cart\tTIME\n0\n",
        MODULE,
      ],
      [
        "chosen subtests and examples",
        "cd internal/cart; go test -v -run Total/later | grep -o -- '--- [A-Z]*: [^ ]*'; go test -run=None . | cut -d' ' -f4-",
        "--- PASS: TestTotal\n--- SKIP: TestTotal/later\n--- PASS: ExampleTotal\n[no tests to run]\n",
        MODULE,
      ],
      [
        "a failure",
        withoutTimes("go test ./internal/..."),
        "setting up\n--- FAIL: TestTotal (TIME)\n    --- FAIL: TestTotal/ints (TIME)\n        cart_test.go:9: got 3\nFAIL\n" +
          "FAIL\texample.com/shop/internal/cart\tTIME\nFAIL\n1\n",
        { ...MODULE, "internal/cart/testdata/want": "4" },
      ],
      [
        "one that does not compile",
        "go test",
        { exitCode: 1, stdout: "FAIL\t_/home/user [build failed]\n", stderr: expect.stringContaining("undefined: x") },
        { "a_test.go": "package a\nfunc TestA(t *testing.T) { x() }\n" },
      ],
    ]));

  describe("fmt", () => {
    const ugly = { "/ugly.go": 'package main\nfunc main(){fmt.Println("hi")}\n' };
    const neat = 'package main\n\nfunc main() { fmt.Println("hi") }\n';
    goScripts([
      ["rewrites a file", "go fmt /ugly.go; cat /ugly.go; go fmt /ugly.go", `/ugly.go\n${neat}`, ugly],
      ["as gofmt", "gofmt </ugly.go", neat, ugly],
      [
        "leaves a broken file alone",
        "go fmt; cat a.go",
        { stdout: "package a\nfunc (", stderr: expect.stringContaining("a.go:2:7") },
        { "a.go": "package a\nfunc (" },
      ],
    ]);
  });

  test("builds below the policy's root, above which it cannot look for a module", async () => {
    const files = { "/srv/app/main.go": main('println("built")')["main.go"] };
    const sh = new Shell({ files, plugins: [go()], policy: { root: "/srv/app" }, limits: { timeoutMs: 55_000 } });
    expect(await sh.run("go run main.go")).toMatchObject({ output: "built\n", exitCode: 0 });
  });

  test("examples/polyglot.mjs", () => {
    const stdout = execFileSync(process.execPath, ["examples/polyglot.mjs"], { encoding: "utf8" });
    expect(stdout).toBe("north,4000\nsouth,3397\nGo agrees: 7397 cents\n");
  });
});

test("without a Go toolchain, the install says so and leaves nothing", async () => {
  const home = mkdtempSync(join(tmpdir(), "memsh-go-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  vi.stubEnv("PATH", home);
  await expect(installPlugin("go", { home })).rejects.toThrow("there is no go on PATH");
  expect(readdirSync(join(home, "plugins"))).toEqual([]);
  expect(await run("go version", { plugins: [go({ home })] })).toMatchObject(failure(127, "memsh plugin install go"));
});
