import { baseName, type Context, costOfVisiting, defineCommand, UsageError } from "../../../kit/index.js";
import { limitWords, OptionParser, versionText } from "../../../kit/low-level.js";
import { parseUrl } from "../web.js";
import { Attempt } from "./attempt.js";
import { readSource } from "./body.js";
import { readConfig } from "./config.js";
import { Destination } from "./destination.js";
import { EXIT, TransferError } from "./errors.js";
import { type Expansion, expandGlobs } from "./globs.js";
import { type CurlArguments, type CurlFlags, OPTIONS } from "./options.js";
import { firstHop, type Hop } from "./request.js";
import { openNamed, openSession, type Session } from "./session.js";
import { writeOut } from "./write-out.js";

/** A URL with the -o or -O, and the -T, that go with it. */
interface Job {
  readonly pattern: string;
  readonly output: string | undefined;
  readonly isRemoteName: boolean;
  readonly upload: string | undefined;
}

const SYNTAX = { operands: { name: "URL", many: true }, options: OPTIONS } as const;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
const LONGEST_BACKOFF_MS = 600_000;

function planJobs({ flags, operands, given }: CurlArguments): Job[] {
  const patterns = [...operands];
  for (const { key, value, position } of given.toReversed())
    if (key === "url") patterns.splice(position, 0, value as string);
  const outputs = given.filter(({ key }) => key === "output" || key === "remoteName");
  return patterns.map((pattern, index) => {
    const { key, value } = outputs.at(index) ?? {};
    const isRemoteName = key === undefined ? flags.remoteNameAll : key === "remoteName";
    return {
      pattern,
      output: key === "output" ? (value as string) : undefined,
      isRemoteName,
      upload: flags.uploadFile.at(index),
    };
  });
}

function report(ctx: Context, flags: CurlFlags, error: TransferError): number {
  if (!flags.silent || flags.showError || error.isDenial) ctx.warn(`(${error.code}) ${error.message}`);
  return error.code;
}

/** Names the problem if another attempt might not have it. */
function passingProblem(flags: CurlFlags, { error, response }: Attempt): string | undefined {
  if (error?.isDenial) return undefined;
  if (error?.code === EXIT.timeout || error?.code === EXIT.resolve) return ": timeout";
  if (error?.code === EXIT.connect && flags.retryConnrefused) return ": connection refused";
  if ((!error || error.code === EXIT.http) && PASSING_STATUSES.includes(response?.status ?? 0)) return ": HTTP error";
  return error && flags.retryAllErrors ? "(retrying all errors)" : undefined;
}

async function attemptWithRetries(session: Session, hop: Hop, destination: Destination): Promise<Attempt> {
  const { ctx, flags } = session;
  const deadline = ctx.now() + (flags.retryMaxTime || Infinity);
  for (let tries = 0; ; tries++) {
    const attempt = new Attempt(session, hop, destination);
    await attempt.run();
    const problem = tries < flags.retry && ctx.now() < deadline ? passingProblem(flags, attempt) : undefined;
    const askedMs = 1000 * Number(attempt.response?.header("retry-after")) || 0;
    if (problem === undefined || ctx.now() + askedMs > deadline) return attempt;
    const delay = Math.max(askedMs, flags.retryDelay || Math.min(1000 * 2 ** tries, LONGEST_BACKOFF_MS));
    if (attempt.error) report(ctx, flags, attempt.error);
    const warning = `Warning: Problem ${problem}. Will retry in ${delay / 1000} seconds. ${flags.retry - tries} retries left.\n`;
    if (!flags.silent) await ctx.stderr.write(warning);
    await ctx.sleep(delay);
    destination.rewind();
  }
}

function resolveUrl({ query }: Session, address: string, upload: string | undefined): URL {
  const url = /\s/.test(address) ? undefined : parseUrl(address);
  if (url === undefined) throw new TransferError(EXIT.malformed, "URL using bad/illegal format or missing URL");
  if (query !== "") url.search += url.search === "" ? query : `&${query}`;
  if (upload !== undefined && upload !== "-" && url.pathname.endsWith("/"))
    url.pathname += encodeURIComponent(baseName(upload).toWellFormed());
  return url;
}

function outputName({ output, isRemoteName }: Job, url: URL, picks: readonly string[]): string | undefined {
  if (isRemoteName) return url.pathname.split("/").at(-1);
  return output?.replace(/#(\d+)/g, (whole, number) => picks[number - 1] ?? whole);
}

async function transfer(session: Session, job: Job, { address, picks }: Expansion, index: number): Promise<number> {
  const { ctx, flags, format } = session;
  let attempt: Attempt | undefined;
  let destination: Destination | undefined;
  let error: TransferError | undefined;
  try {
    const url = resolveUrl(session, address, job.upload);
    const upload = job.upload === undefined ? undefined : await readSource(ctx, job.upload);
    destination = new Destination(session, outputName(job, url, picks), job.isRemoteName);
    attempt = await attemptWithRetries(session, firstHop(session, url, address, upload), destination);
    if (attempt.error) throw attempt.error;
    destination.finish(attempt.response);
  } catch (thrown) {
    if (!(thrown instanceof TransferError)) throw thrown;
    error = thrown;
    destination?.abandon();
    report(ctx, flags, error);
  }
  if (format !== undefined) await writeOut(ctx, format, { address, index, attempt, error, file: destination?.file });
  return error?.code ?? 0;
}

/** Gives the status of the last transfer. */
async function transferAll(session: Session, jobs: readonly Job[]): Promise<number> {
  const { ctx, flags } = session;
  let status = 0;
  for (const [index, job] of jobs.entries()) {
    for (const expansion of flags.globoff ? [{ address: job.pattern, picks: [] }] : expandGlobs(job.pattern)) {
      await ctx.tick(20 + costOfVisiting(job.pattern.length));
      status = await transfer(session, job, expansion, index);
      if (status !== 0 && flags.failEarly) return status;
    }
  }
  return status;
}

async function withConfigFiles(ctx: Context, parsed: CurlArguments): Promise<CurlArguments> {
  if (parsed.flags.config.length === 0) return parsed;
  const words: string[][] = [];
  for (const file of parsed.flags.config) words.push(await readConfig(ctx, file));
  return new OptionParser(SYNTAX).parse([...words.flat(), ...ctx.argv.slice(1)]) as CurlArguments;
}

export const curl = defineCommand({
  name: "curl",
  summary: "Transfer data to or from a URL",
  details: "URLs are http:, https: or file:. The shell's network settings decide what can be reached.",
  errorStatus: EXIT.usage,
  ...SYNTAX,
  rewrite: (args) => (args[0] === "-h" ? ["--help"] : args),
  async run(ctx, given) {
    if (given.flags.version) return ctx.stdout.write(versionText("curl"));
    const parsed = await withConfigFiles(ctx, given);
    const { flags } = parsed;
    const settings = parsed.given.filter(({ key }) => !/^(data|json|form)/.test(key)).map(({ value }) => String(value));
    limitWords([...parsed.operands, ...settings]);
    const jobs = planJobs(parsed);
    if (jobs.length === 0) throw new UsageError("no URL specified");
    try {
      const session = await openSession(ctx, parsed);
      const status = await transferAll(session, jobs);
      if (flags.cookieJar !== undefined && session.cookies !== undefined)
        await openNamed(ctx, flags.cookieJar).write(await session.cookies.format(true));
      return status;
    } catch (error) {
      if (!(error instanceof TransferError)) throw error;
      return report(ctx, flags, error);
    }
  },
});
