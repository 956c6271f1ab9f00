// Brings targets up to date. The graph is walked by one task, and again whenever a job that runs beside it ends.

import { compareDates } from "../../../kit/formats.js";
import { failureOf, joinPath, SIGINT } from "../../../kit/index.js";
import { detach } from "../../../kit/low-level.js";
import { SIGHUP, SIGTERM } from "../../../kit/processes.js";
import { type Database, type Prerequisite, type Recipe, type Rule, type Scope, Stop, type Target } from "./database.js";
import { expand, FRAME_BYTES } from "./expand.js";
import { type Job, prepareJob, runJob } from "./recipe.js";
import { expandDeferred, Searcher, scopeOf, withAutomatic } from "./search.js";
import { plainName, words } from "./syntax.js";

const ENDING_SIGNALS = [SIGHUP, SIGINT, SIGTERM];
const OLDEST = new Date(-8.64e15);
const NEWEST = new Date(8.64e15);
/** Files' times count milliseconds. make waits this long at its end, so that a later edit is newer than what it made. */
const TIME_STEP_MS = 2;

/** A target's progress. */
interface Node {
  readonly target: Target;
  readonly scope: Scope;
  readonly parent: Node | undefined;
  /** Where its file is, which may be on a search path. */
  path: string;
  /** Undefined if there is no file, or the target is phony. */
  time: Date | undefined;
  /** The time before anything was made. */
  readonly firstTime: Date | undefined;
  /** How many of its rules are done with. */
  step: number;
  /** As make's exit status. Undefined until it is finished. */
  status: number | undefined;
  isRunning: boolean;
  isVisiting: boolean;
  /** The last walk that came here. */
  walk: number;
}

/** What the prerequisites of a rule say of it. */
interface Verdict {
  isStale: boolean;
  isWaiting: boolean;
  status: number;
}

function isNewer(time: Date | undefined, than: Date | undefined): boolean {
  return time === undefined || than === undefined || compareDates(time, than) > 0;
}

function differ(left: Date | undefined, right: Date | undefined): boolean {
  return left === undefined || right === undefined ? left !== right : compareDates(left, right) !== 0;
}

export class Updater {
  /** Set while makefiles are remade: for those that may be missing, failures pass in silence. */
  isOptional = false;
  /** Written before the first complaint that there is no rule. */
  preface = "";
  private readonly nodes = new Map<Target, Node>();
  private readonly jobs = new Set<Promise<void>>();
  private readonly listed = new Map<string, ReadonlySet<string>>();
  private readonly temporary = new Set<string>();
  private walk = 0;
  private commandCount = 0;
  private hasFailed = false;

  private constructor(
    private readonly make: Database,
    private readonly searcher: Searcher,
    /** The directories of GPATH. */
    private readonly keptInPlace: readonly string[],
  ) {}

  static async of(make: Database): Promise<Updater> {
    const pathIn = async (name: string): Promise<string> =>
      make.globals.find(name) ? expand(make, `$(${name})`, make.globals) : "";
    const searcher = new Searcher(make, await pathIn("VPATH"));
    return new Updater(make, searcher, words((await pathIn("GPATH")).replaceAll(":", " ")));
  }

  /** Where a target is made: here, unless it was found in a directory of GPATH. */
  private placeOf(name: string, path: string): string {
    return this.keptInPlace.some((directory) => joinPath(directory, name) === path) ? path : name;
  }

  private get slots(): number {
    const { jobs = 1, outputSync = "none" } = this.make.flags;
    return outputSync !== "none" || this.make.declares(".NOTPARALLEL") ? 1 : jobs;
  }

  private get isStopping(): boolean {
    return this.hasFailed && !this.make.flags.keepGoing;
  }

  /** Whether a special target names this one. With `orAll`, one that names none stands for all. */
  private lists(special: string, name: string, orAll = false): boolean {
    const names = this.listed.get(special) ?? new Set(this.make.prerequisitesOf(special));
    this.listed.set(special, names);
    return names.has(name) || (orAll && names.size === 0 && this.make.declares(special));
  }

  private isIntermediate({ name, isIntermediate }: Target): boolean {
    const isListed = this.lists(".INTERMEDIATE", name) || this.lists(".SECONDARY", name, true);
    return (isIntermediate || isListed) && !this.lists(".PHONY", name);
  }

  private isPrecious({ name, pattern = name }: Target): boolean {
    return this.lists(".PRECIOUS", name) || this.lists(".PRECIOUS", pattern) || this.lists(".PHONY", name);
  }

  /** Gives make's status. `reports` says so of each goal that needed nothing. */
  async makeGoals(names: readonly string[], reports: boolean): Promise<number> {
    const { make } = this;
    let goals = names.map((name) => ({ name, hasWork: false }));
    let status = 0;
    this.hasFailed = false;
    make.ctx.onSignal = (signal) => {
      if (ENDING_SIGNALS.includes(signal) && !make.ctx.signal.aborted) this.removeHalfMade();
      return false;
    };
    try {
      while (goals.length > 0 && !this.isStopping) {
        this.walk++;
        const unfinished: typeof goals = [];
        for (const goal of goals) {
          const before = this.commandCount;
          const node = await this.nodeOf(goal.name);
          if (reports) this.temporary.delete(goal.name);
          await this.update(node);
          goal.hasWork ||= this.commandCount > before;
          status = Math.max(status, node.status ?? 0);
          if (node.status === undefined) unfinished.push(goal);
          else if (reports && node.status === 0 && !goal.hasWork) await this.reportIdle(node);
          if (this.isStopping) break;
        }
        goals = unfinished;
        if (this.jobs.size > 0 && !this.isStopping) await Promise.race(this.jobs);
      }
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      await make.ctx.stderr.write(error.message);
      this.hasFailed = true;
    }
    if (this.jobs.size > 0) await make.warn("*** Waiting for unfinished jobs....", null);
    await Promise.all(this.jobs);
    if (this.commandCount > 0 && reports) await make.ctx.sleep(TIME_STEP_MS);
    return this.hasFailed ? status || 2 : status;
  }

  /** What a recipe has only begun would later pass for up to date. */
  private removeHalfMade(): void {
    const { ctx } = this.make;
    for (const node of this.nodes.values()) {
      if (node.isRunning && this.isSpoilt(node) && !failureOf(() => ctx.fs.unlinkSync(node.path)))
        ctx.warn(`*** Deleting file '${node.path}'`);
    }
  }

  private async reportIdle({ target: { name, rules }, path }: Node): Promise<void> {
    const { make } = this;
    if (make.flags.question || make.flags.silent || this.lists(".SILENT", "", true)) return;
    const isFile = rules[0].recipe !== undefined && !this.lists(".PHONY", name);
    await make.ctx.stdout.write(
      make.message(isFile ? `'${path}' is up to date.` : `Nothing to be done for '${path}'.`, null),
    );
  }

  async removeIntermediates(goals: readonly string[]): Promise<void> {
    const { ctx, flags } = this.make;
    if (flags.question || flags.touch) return;
    const removed = [...this.temporary].filter(
      (name) => !goals.includes(name) && (flags.dryRun || !failureOf(() => ctx.fs.unlinkSync(name))),
    );
    if (removed.length > 0 && !flags.silent) await ctx.stdout.write(`rm ${removed.join(" ")}\n`);
  }

  private timeOf(name: string, path: string): Date | undefined {
    const { ctx, flags } = this.make;
    if (flags.oldFile.some((old) => plainName(old) === name)) return OLDEST;
    if (flags.whatIf.some((changed) => [name, plainName(path)].includes(plainName(changed)))) return NEWEST;
    return this.lists(".PHONY", name) ? undefined : ctx.fs.tryStat(path)?.mtime;
  }

  /** A target inherits the variables of the first that needs it. */
  private async nodeOf(name: string, parent?: Node): Promise<Node> {
    const { make, searcher } = this;
    const target = make.target(name);
    const known = this.nodes.get(target);
    if (known !== undefined) return known;
    const isPhony = this.lists(".PHONY", name);
    const path = (isPhony ? undefined : searcher.locate(name)) ?? name;
    const isElsewhere = make.declares(plainName(path)) || (path !== name && this.placeOf(name, path) === path);
    if (target.colons === 0 && isElsewhere) return this.nodeOf(plainName(path), parent);
    const scope = await scopeOf(make, name, parent?.scope ?? make.globals);
    const time = this.timeOf(name, path);
    const status = time === OLDEST ? 0 : undefined;
    const node = {
      target,
      scope,
      parent,
      path,
      time,
      firstTime: time,
      step: 0,
      status,
      isRunning: false,
      isVisiting: false,
      walk: 0,
    };
    make.ctx.hold(FRAME_BYTES);
    this.nodes.set(target, node);
    for (const rule of target.rules) {
      rule.prerequisites = await expandDeferred(make, name, rule, scope);
      if (rule.recipe === undefined && !isPhony && !target.isSearched) await searcher.complete(target, rule, scope);
      if (rule.recipe === undefined && !isPhony && target.colons === 0)
        rule.recipe = make.targets.get(".DEFAULT")?.rules[0].recipe;
    }
    target.isSearched = true;
    return node;
  }

  private async update(node: Node): Promise<void> {
    if (node.walk === this.walk) return;
    node.walk = this.walk;
    node.isVisiting = true;
    while (node.status === undefined && !node.isRunning) {
      const { step } = node;
      await this.consider(node, node.target.rules[step]);
      if (node.step === step) break;
    }
    node.isVisiting = false;
  }

  /** A rule's prerequisites, without those that lead back to a target that is being visited. */
  private async *prerequisitesOf(node: Node, rule: Rule): AsyncGenerator<[Node, Prerequisite]> {
    const { make } = this;
    const hasRule = node.target.colons > 0 || rule.recipe !== undefined;
    const general = hasRule ? make.globals.variables.get(".EXTRA_PREREQS") : undefined;
    const extra = node.target.variables.get(".EXTRA_PREREQS") ?? general;
    const extras = words(await expand(make, extra?.value ?? "", node.scope));
    const hidden = extras.includes(node.target.name) ? [] : extras.map((name) => ({ name }));
    // One run makes the whole group, so it waits for what the others need too.
    const others = (rule.group ?? []).filter((name) => name !== node.target.name);
    const shared = others.flatMap((name) =>
      make.prerequisitesOf(name).filter((needed) => !rule.group?.includes(needed)),
    );
    for (const prerequisite of rule.prerequisites.concat(
      hidden,
      shared.map((name) => ({ name })),
    )) {
      await make.ctx.tick(4);
      const needed = await this.nodeOf(prerequisite.name, node);
      if (!needed.isVisiting) yield [needed, prerequisite];
      else {
        await make.warn(`Circular ${node.target.name} <- ${prerequisite.name} dependency dropped.`, null);
        rule.prerequisites = rule.prerequisites.filter((other) => other !== prerequisite);
      }
      if (this.isStopping) return;
    }
  }

  private async need(node: Node, verdict: Verdict): Promise<void> {
    await this.update(node);
    verdict.isWaiting ||= node.status === undefined;
    verdict.status = Math.max(verdict.status, node.status ?? 0);
  }

  /** Updates the prerequisites, and compares them with `time`. An intermediate file is only looked through. */
  private async check(node: Node, rule: Rule, time: Date | undefined, verdict: Verdict): Promise<void> {
    for await (const [needed, { isOrderOnly }] of this.prerequisitesOf(node, rule)) {
      const { isStale } = verdict;
      if (!this.isIntermediate(needed.target) || needed.status !== undefined || needed.isRunning) {
        await this.need(needed, verdict);
        verdict.isStale ||= isNewer(needed.time, time);
      } else if (needed.time !== undefined && isNewer(needed.time, time)) verdict.isStale = true;
      else {
        needed.isVisiting = true;
        await this.check(needed, needed.target.rules[0], time, verdict);
        needed.isVisiting = false;
      }
      if (isOrderOnly) verdict.isStale = isStale;
    }
  }

  private async consider(node: Node, rule: Rule): Promise<void> {
    const { make } = this;
    const { flags } = make;
    const { target, firstTime } = node;
    const isForced =
      rule.recipe !== undefined && (flags.alwaysMake || (target.colons === 2 && rule.prerequisites.length === 0));
    const verdict = { isStale: firstTime === undefined || isForced, isWaiting: false, status: 0 };
    await this.check(node, rule, firstTime, verdict);
    const prerequisites: Prerequisite[] = [];
    const newer: string[] = [];
    if (verdict.isStale && !this.isStopping) {
      const own = new Set(rule.prerequisites);
      for await (const [needed, prerequisite] of this.prerequisitesOf(node, rule)) {
        await this.need(needed, verdict);
        if (!own.has(prerequisite)) continue;
        prerequisites.push({ ...prerequisite, name: needed.path });
        const isChanged = flags.alwaysMake || isNewer(needed.time, firstTime) || differ(needed.time, needed.firstTime);
        if (isChanged && !prerequisite.isOrderOnly) newer.push(needed.path);
      }
    }
    // Another target of its group may have started meanwhile.
    if (verdict.isWaiting || node.isRunning || node.status !== undefined) return;
    if (verdict.status > 0) {
      if (node.parent === undefined && flags.keepGoing && !flags.dryRun && !flags.question && !this.isOptional)
        await make.warn(`Target '${target.name}' not remade because of errors.`, null);
      this.finish(node, verdict.status);
    } else if (this.isStopping) return;
    else if (verdict.isStale && rule.recipe !== undefined)
      await this.remake(node, rule, rule.recipe, prerequisites, newer);
    else if (firstTime !== undefined || target.colons > 0 || this.lists(".PHONY", target.name)) this.finish(node, 0);
    else await this.complain(node);
  }

  private async complain(node: Node): Promise<void> {
    const { make } = this;
    this.finish(node, 2);
    if (this.isOptional) return;
    const text = `No rule to make target '${node.target.name}'${node.parent ? `, needed by '${node.parent.target.name}'` : ""}`;
    await make.ctx.stderr.write(
      this.preface + make.message(`*** ${text}.${make.flags.keepGoing ? "" : "  Stop."}`, null),
    );
    this.preface = "";
  }

  private finish(node: Node, status: number): void {
    node.isRunning = false;
    this.hasFailed ||= status > 0;
    if (++node.step >= node.target.rules.length || status > 0) node.status = status;
  }

  private async remake(
    node: Node,
    rule: Rule,
    recipe: Recipe,
    prerequisites: Prerequisite[],
    newer: string[],
  ): Promise<void> {
    const { make } = this;
    const { ctx, flags } = make;
    const { name } = node.target;
    while (this.jobs.size >= this.slots) await Promise.race(this.jobs);
    if (this.isStopping) return;
    const suffix = make.prerequisitesOf(".SUFFIXES").find((known) => name.endsWith(known));
    const stem = rule.stem ?? (suffix === undefined ? "" : name.slice(0, -suffix.length));
    let scope = withAutomatic(node.scope, this.placeOf(name, node.path), stem, prerequisites, newer);
    if (recipe === make.targets.get(".DEFAULT")?.rules[0].recipe) scope = scope.withLocals([["<", name]]);
    const marks =
      (flags.silent || this.lists(".SILENT", name, true) ? "@" : "") +
      (flags.ignoreErrors || this.lists(".IGNORE", name, true) ? "-" : "");
    const job = await prepareJob(make, name, recipe, scope, marks);
    if (flags.trace) {
      const reason =
        newer.length > 0 ? `update target '${name}' due to: ${newer.join(" ")}` : `target '${name}' does not exist`;
      await ctx.stdout.write(make.message(reason, recipe.place));
    }
    const made = new Set([node]);
    for (const other of rule.group ?? []) made.add(await this.nodeOf(other, node.parent));
    for (const each of made) {
      if (each.status !== undefined) made.delete(each);
      else Object.assign(each, { isRunning: true, path: this.placeOf(each.target.name, each.path) });
    }
    if (
      this.isIntermediate(node.target) &&
      node.firstTime === undefined &&
      !this.isPrecious(node.target) &&
      !this.lists(".SECONDARY", name, true)
    )
      this.temporary.add(name);
    this.commandCount += job.commands.length;
    const running: Promise<void> = this.run(job, [...made]).then(() => void this.jobs.delete(running));
    this.jobs.add(detach(running) as Promise<void>);
    if (this.slots === 1 || flags.dryRun) await running;
  }

  private async run(job: Job, nodes: readonly Node[]): Promise<void> {
    const { make } = this;
    const { ctx, flags } = make;
    const bytes = [...job.commands.map(({ text }) => text), ...Object.values(job.env)].reduce(
      (sum, text) => sum + (text?.length ?? 0),
      0,
    );
    ctx.hold(bytes);
    const status = await runJob(make, job, this.isOptional);
    ctx.release(bytes);
    const isPretended =
      (flags.dryRun || flags.question || flags.touch) && job.commands.some(({ marks }) => !marks.includes("+"));
    for (const node of nodes) {
      const { name } = node.target;
      if (flags.touch && isPretended && !this.lists(".PHONY", name)) {
        if (!flags.silent) await ctx.stdout.write(`touch ${name}\n`);
        if (!flags.dryRun) await ctx.exec(["/usr/bin/touch", "--", name]);
      }
      node.time = isPretended ? NEWEST : this.timeOf(name, node.path);
      if (status === 2 && make.declares(".DELETE_ON_ERROR") && this.isSpoilt(node)) {
        await make.warn(`*** Deleting file '${node.path}'`, null);
        ctx.fs.unlinkSync(node.path);
      }
      this.finish(node, status);
    }
  }

  /** Whether a recipe that did not end well has changed a file that may be deleted. */
  private isSpoilt({ target, path, firstTime }: Node): boolean {
    const stats = this.make.ctx.fs.tryStat(path);
    return stats?.isFile() === true && differ(stats.mtime, firstTime) && !this.isPrecious(target);
  }
}
