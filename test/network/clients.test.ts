// Each script also runs with the real curl or wget, where that is installed, against the same server.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { closedPort, onlineShell, startSite } from "../support/network.js";
import { hasProgram } from "../support/real.js";

const [one, two, closed] = [await startSite(), await startSite(), await closedPort()];
const env = { U: one.url, V: two.url, CLOSED: `http://127.0.0.1:${closed.port}` };
afterAll(() => {
  for (const server of [one, two, closed]) server.stop();
});

async function runReal(script) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "memsh-"));
  const options = { cwd, env: { ...env, PATH: process.env.PATH, HOME: cwd, TZ: "UTC", LANG: "C.UTF-8" } };
  const stdout = await new Promise((done) => execFile("bash", ["-c", script], options, (_, text) => done(text)));
  fs.rmSync(cwd, { recursive: true });
  return stdout;
}

const steady = (text) => text.replace(/-{24}[\da-f]{16}/g, "BOUNDARY");

function compare(rows, isInstalled) {
  test.for(rows)("%s", async ([script, expected], { skip }) => {
    const { stdout, stderr } = await onlineShell({}, { env }).run(script);
    if (typeof expected === "string") expect(stdout, stderr).toBe(expected);
    else expect(stdout, stderr).toMatch(expected);
    skip(!isInstalled, "the comparison needs the real program, in the version that memsh follows");
    expect(steady(stdout)).toBe(steady(await runReal(script)));
  });
}

describe("curl", () => {
  compare(
    [
      ["curl $U/echo", /^GET \/echo\naccept: \*\/\*\nhost: .*\nuser-agent: curl/],
      ["curl -X PATCH -H 'A: é' -H 'Accept:' -H 'E;' -A me -e there $U/echo", /^PATCH.*\na: é\ne: \nhost/],
      ["printf 'a\\r\\nb\\n' >f; curl -d x=1 -d @f --data-raw @f --data-binary @f $U/echo", /x=1&ab&@f&a\r\nb\n$/],
      ["curl --data-urlencode 'q=a b&é' --data-urlencode '=x=y' $U/echo", /q=a\+b%26%C3%A9&x%3Dy$/],
      ["curl -G -d a=1 -d b=2 $U/echo?z", /^GET \/echo\?z&a=1&b=2\n/],
      ["echo '{}' | curl --json @- $U/echo", /accept: application\/json.*content-type: application\/json.*\{\}\n$/s],
      [
        "echo hi >a.txt; curl -F n=v -F f=@a.txt -F 'g=@a.txt;type=x/y;filename=b' -F 'h=<a.txt' --form-string s=@a $U/echo",
        /name="g"; filename="b"\r\nContent-Type: x\/y/,
      ],
      ["echo hi >up; curl -H Expect: -T up $U/echo/", /^PUT \/echo\/up\n.*hi\n$/s],
      ["curl -u ada:p@ss $U/login; curl http://ada:p%40ss@${U#*//}/login", "welcome\nwelcome\n"],
      [
        "curl -I $U/file | head -4; curl -iD h $U/file | tail -1; head -1 h",
        /^HTTP\/1.1 200 OK\r\nContent-Type.*0123456789HTTP/s,
      ],
      [
        "for c in 301 303 307; do curl -L -d x $U/redirect/$c?to=/echo | head -1; done",
        "GET /echo\nGET /echo\nPOST /echo\n",
      ],
      [
        "curl -L -u a:b -H 'Cookie: c=d' -H 'Kept: 1' $U/redirect/302?to=$V/echo | cut -d: -f1",
        "GET /echo\naccept\nhost\nkept\nuser-agent\n\n",
      ],
      ["curl -sSL --max-redirs 3 $U/loop 2>&1; echo $?", "curl: (47) Maximum (3) redirects followed\n47\n"],
      ["curl -L $U/redirect/302?to=file:///dev/null; echo $?; curl --proto =https $U/file; echo $?", "1\n1\n"],
      [
        "curl -fsS $U/status/404 2>&1; curl --fail-with-body $U/status/500; echo $?",
        "curl: (22) The requested URL returned error: 404\nstatus 500\n22\n",
      ],
      [
        "curl -Lo /dev/null -w '%{http_code} %{num_redirects} %{size_download} %{content_type} %header{content-length} %% %{method}\\n' $U/redirect/302?to=/file",
        "200 1 10 text/plain 10 % GET\n",
      ],
      [
        "curl -w '%{http_code} %{exitcode}\\n' $CLOSED; curl $U/hangup; echo $?; curl $U/broken; echo \" $?\"",
        "000 7\n52\n0123 18\n",
      ],
      [
        "curl -m 1 $U/stall; echo $?; curl --max-filesize 5 $U/file; echo $?; curl --nope; echo $?",
        "start\n28\n63\n2\n",
      ],
      [
        "curl --compressed $U/gzip/300000 | wc -c; curl $U/gzip/3 | gunzip; curl --compressed $U/garbled; echo $?",
        "300000\nxxx61\n",
      ],
      ["curl $U/bytes/3000000 | cksum", /^\d+ 3000000\n$/],
      ["curl -O $U/file/x -o d/y --create-dirs $U/file -OJ $U/named; cat x d/y a*", "01234567890123456789n\n"],
      ["echo old >f; curl -fo f $U/nothing; cat f; curl -o no/f $U/file; echo $?", "old\n23\n"],
      ["printf 012 >f; curl -C - -o f $U/file; curl -C - -o f $U/file; cat f; curl -r 7- $U/file", "0123456789789"],
      ["curl -Ro f $U/file; date -r f +%F; curl -z f -w '%{http_code}' $U/file", "2024-01-01\n304"],
      [
        'curl "$U/text?is={a,b}[08-10:2]"; curl -o \'f#1\' "$U/text?is=[x-y]"; ls; curl "$U/["; echo $?',
        "a08a10b08b10fx\nfy\n3\n",
      ],
      [
        'curl -Lc jar "$U/cookie?set=a=1;HttpOnly" | grep cookie; tail -1 jar; curl -b jar -b z=9 $U/echo | grep cookie',
        "cookie: a=1\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\ta\t1\ncookie: a=1; z=9\n",
      ],
      ["curl --retry 1 -o f $U/flaky; cat f", "ready\n"],
      ['printf \'# c\\nurl = "%s"\\n-H "A: b c"\\nsilent\\n\' $U/echo | curl -K - | grep ^a:', "a: b c\n"],
      ["echo hi >f; curl file://$PWD/f file://$PWD/g; echo $?", "hi\n37\n"],
    ],
    hasProgram("curl", /^curl 7\.88\.1/),
  );

  test("an unknown name is 6", async () => {
    const { output, exitCode } = await onlineShell().run(`curl missing.test:${one.port}`);
    expect([output, exitCode]).toEqual(["curl: (6) Could not resolve host: missing.test\n", 6]);
  });

  test("a cookie goes back only to its own site", async () => {
    const script = `curl -c jar 'a.test:${one.port}/cookie?set=a=1&set=b=2;Domain=b.test'
      for host in a b; do curl -b jar $host.test:${one.port}/echo | grep cookie; done`;
    expect((await onlineShell().run(script)).output).toBe("cookie: a=1\n");
  });

  test("file: is the shell's own file system, and needs no network", async () => {
    const { output } = await new Shell({ files: { "/a b": "in\n" } }).run(
      `curl -s file:///a%20b file://${import.meta.filename}`,
    );
    expect(output).toBe("in\n");
  });

  test("a list of headers may have a BOM and CRLF", async () => {
    const shell = onlineShell({}, { env, files: { h: "\ufeffA: 1\r\nB: 2" } });
    expect((await shell.run("curl -H @h $U/echo | grep '^[ab]:'")).output).toBe("a: 1\nb: 2\n");
  });
});

describe("wget", () => {
  compare(
    [
      ["wget -qO- $U/echo", /^GET \/echo\n.*user-agent: Wget/s],
      [
        'wget $U/file $U/file $U/file/ "$U/file/a%20b?c"; wget -nc $U/file; LC_ALL=C ls; date -r file +%F',
        "a b?c\nfile\nfile.1\nindex.html\n2024-01-01\n",
      ],
      [
        "wget -P d $U/file/x; wget -x -nH $U/file/y/z; wget --content-disposition $U/named; find . -type f | sort",
        "./a b.txt\n./d/x\n./file/y/z\n",
      ],
      ["wget -O- --post-data a=1 --header 'X: y' -U me $U/echo", /^POST.*x: y\n\na=1$/s],
      ["wget -O- --method put --body-data a $U/echo | head -1", "PUT /echo\n"],
      [
        "wget $U/nothing; echo $?; wget $CLOSED $U/nothing; echo $?; wget $U/login; echo $?; wget $U/loop; echo $?; ls",
        "8\n4\n6\n8\n",
      ],
      ["wget -O- --user ada --password p@ss $U/login", "welcome\n"],
      ["wget --spider $U/file; echo $?; wget --spider $U/nothing; echo $?; ls", "0\n8\n"],
      [
        "printf 012 >file; wget -c $U/file; wget -c $U/file; wget --waitretry 0 $U/broken; cat file broken",
        "01234567890123456789",
      ],
      ["wget -N $U/file; wget -qSN $U/file 2>&1 | head -1; ls", "  HTTP/1.1 304 Not Modified\nfile\n"],
      ['wget -O- "$U/cookie?set=a=1" | grep cookie', "cookie: a=1\n"],
      ["wget -t1 -T1 -O- $U/stall; echo $?", "start\n4\n"],
      [
        "printf '%s\\r\\n' $U/file/a $U/file/b | wget -nv -i - -O all 2>&1 | grep -c '10/10'; cat all",
        "2\n01234567890123456789",
      ],
    ],
    hasProgram("wget", /^GNU Wget 1\.21\.3/),
  );
});
