import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { scripts } from "../support/run.js";

const limits = { memoryBytes: 2 ** 26 };

scripts([
  [
    "accounts and hosts",
    "getent passwd $USER | cut -d: -f3,6; getent group 0; getent hosts localhost; getent passwd x; echo $?",
    "1000:/home/user\nroot:x:0:\n127.0.0.1       localhost\n2\n",
  ],
  [
    "the system's name",
    ". /etc/os-release; echo $ID; cat /etc/hostname",
    "memsh\nmemsh\n",
    { own: "it describes the host" },
  ],
  [
    "memory is the shell's limit",
    "head -1 /proc/meminfo; free -m | awk '/Mem/ { print $2 }'; getconf _PHYS_PAGES",
    "MemTotal:          65536 kB\n64\n16384\n",
    { limits },
  ],
  [
    "processors agree",
    "nproc; grep -c ^processor /proc/cpuinfo; getconf _NPROCESSORS_ONLN",
    "1\n1\n1\n",
    { own: "it describes the host" },
  ],
  [
    "processes",
    "sleep 9 & sleep 0.05; tr '\\0' , < /proc/$!/cmdline; kill $!; wait; ls /proc/$! 2>&-; cd /tmp; readlink /proc/$$/cwd; cat /proc/self/comm",
    "sleep,9,/tmp\ncat\n",
  ],
  [
    "a script may change /etc",
    "echo '10.0.0.1 db' >> /etc/hosts; getent hosts db localhost | wc -l; sed -i 1d /etc/group; cat /etc/group; echo a > /etc/a; cat /etc/a",
    "2\nuser:x:1000:\na\n",
  ],
  [
    "given files hide the made-up ones",
    "cat /etc/passwd /etc/hostname",
    "mine\nmemsh\n",
    { files: { "/etc/passwd": "mine\n" } },
  ],
  [
    "/proc is read-only",
    "echo > /proc/version || touch /proc/x",
    { stderr: expect.stringMatching(/denied\n.*denied/), exitCode: 1 },
    { own: "the wording is memsh's" },
  ],
  [
    "a read-only shell cannot change /etc",
    "echo > /etc/hosts",
    { stderr: expect.stringContaining("policy") },
    { policy: { readOnly: true } },
  ],
  [
    "/proc leads nowhere outside the root",
    "cat /proc/self/root/secret",
    { stdout: "", stderr: expect.stringContaining("outside") },
    { files: { "/secret": "s", "/work/a": "" }, policy: { root: "/work" } },
  ],
  ["tar reads /etc", "tar cC /etc hostname | tar xO", "memsh\n"],
  [
    "locale",
    "LC_TIME=C locale | sed -n '1p;3p;5p'; locale charmap",
    'LANG=C.UTF-8\nLC_CTYPE="C.UTF-8"\nLC_TIME=C\nUTF-8\n',
  ],
  ["setsid", "setsid sh -c 'exit 3'; echo $?; mkfifo p; setsid -f sh -c 'echo late > p'; cat p", "3\nlate\n"],
]);

test("looking at /etc and /proc changes nothing in the volume", async () => {
  expect((await new Shell().run("cat /etc/* /proc/version; ls -lR /proc")).changes).toEqual([]);
});

test("a changed file of /etc is in a fork", async () => {
  const shell = new Shell();
  await shell.run("echo other > /etc/hostname");
  expect((await (await shell.fork()).run("cat /etc/hostname")).stdout).toBe("other\n");
});
