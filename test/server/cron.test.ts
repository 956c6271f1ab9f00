import { expect, onTestFinished, test, vi } from "vitest";
import { Scheduler } from "../../packages/server/cron.js";
import { Sessions } from "../../packages/server/sessions.js";
import { scripts } from "../support/run.js";
import { ID } from "../support/server.js";
import { scratch } from "../support/terminal.js";

const refused = (words) => ({ exitCode: 1, stderr: expect.stringContaining(words) });

scripts(
  [
    [
      "installs, lists and removes",
      "echo '@daily ls' | crontab; crontab -l; crontab -r; ls /.crontab 2>&- || :",
      "@daily ls\n",
    ],
    [
      "takes a file as an editor saved it",
      "crontab -n t",
      "",
      { files: { t: "\ufeff# a\r\nA = 'b'\r\n*/5 1-3 * jan mon ls" } },
    ],
    ["says when there is none", "crontab -l", { exitCode: 1, stderr: "no crontab for user\n" }],
    ["names a bad line", "printf '\\n61 * * * * ls\\n' | crontab -", refused('line 2: bad schedule "61 * * * *"')],
    ["keeps the old table", "crontab <<< '@hourly a'; crontab <<< '* * a' 2>&-; crontab -l", "@hourly a\n"],
    ["refuses @reboot", "crontab <<< '@reboot ls'", refused("@reboot is not supported")],
    ["refuses too many jobs", "yes '* * * * * ls' | head -101 | crontab", refused("more than 100 jobs")],
  ],
  { own: "the server is the cron daemon" },
);

async function start(options = {}) {
  const sessions = await Sessions.open({ threads: 1, ...options });
  const scheduler = new Scheduler(sessions);
  scheduler.stop();
  onTestFinished(() => sessions.close());
  const run = async (script) => (await sessions.perform(ID, { kind: "run", script }, { creates: true })).stdout;
  return { sessions, run, tick: (time) => scheduler.tick(new Date(`2030-01-01T${time}Z`)) };
}

test("runs what is due, apart from the session's own shell, and logs it", async () => {
  const { run, tick, sessions } = await start();
  await run(`cd /tmp; export v=own; crontab <<'E'
A="x y"
*/2 * * * * echo "$A:$v:$PWD"; cd /; exit 3
5 10 * * * cat; echo 100\\%%a%b
E`);
  const [{ expiresAt }] = await sessions.list();
  for (const time of ["10:03", "10:04", "10:05"]) await tick(time);
  expect(await sessions.list()).toMatchObject([{ expiresAt }]);
  expect(await run("cat /.cron_log; pwd")).toBe(`[2030-01-01T10:04:00Z] echo "$A:$v:$PWD"; cd /; exit 3
x y::/home/user
exit status 3
[2030-01-01T10:05:00Z] cat; echo 100%
a
b
100%
/tmp
`);
});

test("of two servers, one runs a job", async () => {
  const store = scratch();
  const [a, b] = await Promise.all([start({ store }), start({ store })]);
  await a.run("crontab <<< '* * * * * echo ran >> n'");
  await Promise.all([a.tick("10:00"), b.tick("10:00")]);
  await b.run("crontab -r");
  await a.tick("10:01");
  expect(await a.run("cat n")).toBe("ran\n");
});

test("logs a table that it cannot read", async () => {
  const { run, tick } = await start();
  await run("echo nonsense > /.crontab");
  for (const time of ["10:00", "10:01"]) await tick(time);
  expect(await run("grep -c '/.crontab is not run: line 1' /.cron_log")).toBe("1\n");
});

test("ticks at the start of each minute", () => {
  vi.useFakeTimers({ now: new Date("2030-01-01T10:00:30Z") });
  onTestFinished(() => void vi.useRealTimers());
  const tick = vi.spyOn(new Scheduler({ settings: {} }), "tick").mockResolvedValue();
  vi.advanceTimersByTime(100_000);
  expect(tick.mock.calls.map(([minute]) => minute.toISOString().slice(11, 19))).toEqual(["10:01:00", "10:02:00"]);
});
