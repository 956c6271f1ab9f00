// Pure functions only: nothing here opens a socket or looks a name up.
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFlags } from "../../packages/cli/arguments.js";
import { NETWORK_FLAGS, networkFrom } from "../../packages/cli/network-flags.js";
import { Shell } from "../../packages/shell/index.js";
import { classifyAddress, Rules } from "../../packages/system/network/rules.js";
import { canonicalHost, isCidr } from "../../packages/system/network/settings.js";

const KINDS = {
  public: ["8.8.8.8", "172.32.0.1", "100.128.0.1", "2606:4700::1"],
  private: ["10.0.0.1", "172.16.0.1", "172.31.255.255", "192.168.1.1", "100.100.100.200", "fd00:ec2::254"],
  loopback: ["127.0.0.1", "127.255.0.9", "::1"],
  "link-local": ["169.254.169.254", "fe80::1"],
  mapped: ["::ffff:127.0.0.1", "::ffff:808:808"],
  multicast: ["224.0.0.1", "ff02::1"],
  reserved: [
    "0.0.0.0",
    "255.255.255.255",
    "192.0.0.192",
    "168.63.129.16",
    "::",
    "::10.0.0.1",
    "64:ff9b::a00:1",
    "2002:a00:1::",
    "2001::1",
    "fec0::1",
  ],
};

test.for(Object.entries(KINDS))("%s addresses", ([kind, addresses]) => {
  expect(addresses.map(classifyAddress)).toEqual(addresses.map(() => kind));
});

test.for([
  ["2130706433", "127.0.0.1"],
  ["0x7f.1", "127.0.0.1"],
  ["0177.0.0.1", "127.0.0.1"],
  ["[0:0::1]", "::1"],
  ["API.Test.", "api.test"],
  ["bücher.test", "xn--bcher-kva.test"],
  ["a.test@b.test", undefined],
  ["a.test:80", undefined],
  ["[::1]:80", undefined],
  ["fe80::1%eth0", undefined],
  ["", undefined],
])("the host %j is %s", ([host, canonical]) => expect(canonicalHost(host)).toBe(canonical));

function allows(options, host, address = host) {
  const rules = new Rules(options);
  try {
    rules.checkName(host);
    return rules.checkAddresses(host, [address]).length === 1;
  } catch (error) {
    expect(error.kind).toBe("denied");
    return false;
  }
}

test.for([
  [{}, "8.8.8.8", "8.8.8.8", false],
  [{ domains: ["a.test"] }, "a.test", "8.8.8.8", true],
  [{ domains: ["a.test"] }, "8.8.8.8", "8.8.8.8", false],
  [{ domains: ["a.test"] }, "b.a.test", "8.8.8.8", false],
  [{ domains: ["*.a.test"] }, "c.b.a.test", "8.8.8.8", true],
  [{ domains: ["*.a.test"] }, "a.test", "8.8.8.8", false],
  [{ domains: ["*.a.test"] }, "nota.test", "8.8.8.8", false],
  [{ domains: ["*"] }, "8.8.8.8", "8.8.8.8", true],
  [{ domains: ["a.test"], cidrs: ["10.1.0.0/16"] }, "a.test", "10.1.2.3", true],
  [{ domains: ["a.test"], cidrs: ["10.1.0.0/16"] }, "a.test", "10.2.2.3", false],
  [{ cidrs: ["10.0.0.0/8"] }, "a.test", "10.1.2.3", false],
  [{ cidrs: ["127.0.0.0/8"] }, "localhost", "127.0.0.1", true],
  [{ cidrs: ["127.0.0.0/8"] }, "::ffff:7f00:1", "::ffff:7f00:1", false],
  [{ cidrs: ["fc00::/7"] }, "fd00::1", "fd00::1", true],
  [{ cidrs: ["0.0.0.0/0"] }, "8.8.8.8", "8.8.8.8", true],
])("%j, for %s at %s, gives %s", ([options, host, address, verdict]) => {
  expect(allows(options, host, address)).toBe(verdict);
});

test("neither every domain nor a range of everything admits a special address", () => {
  const options = { domains: ["*"], cidrs: ["0.0.0.0/0", "0.0.0.0/1", "128.0.0.0/1", "::/0", "::/8"] };
  const special = Object.entries(KINDS).flatMap(([kind, addresses]) => (kind === "public" ? [] : addresses));
  expect(special.filter((address) => allows(options, "a.test", address))).toEqual([]);
});

test("only the allowed answers of a look-up are kept", () => {
  expect(new Rules({ domains: ["*"] }).checkAddresses("a.test", ["10.0.0.1", "8.8.8.8"])).toEqual(["8.8.8.8"]);
});

test("a header goes over plain HTTP only if its key says so", () => {
  const rules = new Rules({ headers: { "a.test": { A: "1" }, "http://*.test": { B: "2" } } });
  expect(rules.headersFor("a.test", false)).toEqual([["B", "2"]]);
  expect(rules.headersFor("a.test", true)).toHaveLength(2);
});

test("every address is a valid range that lists itself", () => {
  const lists = (address) => isCidr(address) && new Rules({ cidrs: [address] }).listsAddress(address);
  fc.assert(
    fc.property(
      fc.oneof(
        fc.ipV4(),
        fc.ipV6().filter((text) => canonicalHost(text) !== undefined),
      ),
      lists,
    ),
    { seed: 5 },
  );
});

test.for([
  [true, /"network" must be an object/],
  [{ domain: [] }, /unknown network option "domain"/],
  [{ domains: ["https://a.test"] }, /"domains" must be/],
  [{ domains: ["10.0.0.1"] }, /addresses go in cidrs/],
  [{ cidrs: ["10.0.0.0/33"] }, /"cidrs" must be/],
  [{ cidrs: ["010.0.0.1"] }, /"cidrs" must be/],
  [{ ports: ["80"] }, /"ports" must be/],
  [{ headers: { "*": { A: "b" } } }, /"headers" must be/],
  [{ headers: { "a.test": { A: "b\r\nC: d" } } }, /"headers" must be/],
  [{ maxRequests: 0 }, /positive number/],
])("the option %j is refused", ([network, message]) => expect(() => new Shell({ network })).toThrow(message));

test("the program's flags", () => {
  const from = (line) => networkFrom(parseFlags(line.split(" "), NETWORK_FLAGS, false));
  expect(from("script")).toBeUndefined();
  expect(from("--net-mode off --net-allow-domain a.test")).toBeUndefined();
  expect(from("--net-mode full --net-max-runtime 2m --net-max-requests 0")).toEqual({
    domains: ["*"],
    maxRuntimeMs: 120_000,
    maxRequests: Infinity,
  });
  expect(from("--net-allow-domain a.test,b.test --net-allow-port 80 --net-allow-port 443")).toEqual({
    domains: ["a.test", "b.test"],
    ports: [80, 443],
  });
  expect(() => from("--net-mode on")).toThrow(/off, allowlist or full/);
});
