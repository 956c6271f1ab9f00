import { type Flags, named, oneOf, path } from "../../../kit/index.js";
import type { Matcher } from "../../shared/patterns.js";
import { fatal, GitError, refuse } from "../errors.js";
import { extendedRegex } from "../patterns.js";
import type { Session } from "../session.js";
import {
  ConfigEditor,
  type ConfigEntry,
  checkKey,
  normalKey,
  parseFlag,
  parseInteger,
  readConfigFile,
} from "../store/config.js";
import { directEntries, globalConfigFiles, systemConfigFile, withIncludes } from "../store/config-files.js";
import { defineSubcommand, USAGE_STATUS } from "../subcommand.js";

const NOTHING_OR_TOO_MANY = 5;

const options = {
  global: { help: "use the user's file" },
  system: { help: "use /etc/gitconfig" },
  local: { help: "use the repository's file" },
  file: { short: "f", value: path, help: "use this file" },
  includes: { help: "follow includes, as is the default when no file is chosen" },
  noIncludes: { help: "follow no includes" },
  get: { help: "print the last value of KEY [PATTERN]" },
  getAll: { help: "print every value of KEY [PATTERN]" },
  getRegexp: { help: "print the settings whose keys match" },
  list: { short: "l", help: "print all settings" },
  add: { help: "add a value, keeping the others" },
  replaceAll: { help: "replace every value" },
  unset: { help: "remove the value" },
  unsetAll: { help: "remove every value" },
  renameSection: { help: "rename a section" },
  removeSection: { help: "remove a section" },
  type: { short: "t", value: oneOf("TYPE", ["bool", "int", "path"]), help: "read values as this type" },
  bool: { help: "the same as --type=bool" },
  int: { help: "the same as --type=int" },
  path: { help: "the same as --type=path" },
  default: { value: named("VALUE"), help: "what to print if the key is not set" },
  nameOnly: { help: "print no values" },
  showOrigin: { help: "print each setting's file" },
  showScope: { help: "print each setting's scope" },
  null: { short: "z", help: "end values with NUL" },
} as const;

type ConfigFlags = Flags<typeof options>;

function chosenFile(git: Session, flags: ConfigFlags): string | undefined {
  if (flags.global)
    return (
      globalConfigFiles(git).findLast((file) => git.fs.existsSync(file)) ??
      globalConfigFiles(git).at(-1) ??
      fatal("$HOME not set")
    );
  if (flags.local)
    return git.findRepository()?.file("config") ?? fatal("--local can only be used inside a git repository");
  const file = flags.file ?? git.env.GIT_CONFIG;
  return flags.system ? systemConfigFile(git) : file && git.path(file);
}

function typed(git: Session, flags: ConfigFlags, key: string, value: string | null): string | null {
  if (flags.bool || flags.type === "bool") return String(parseFlag(value, key));
  if (flags.int || flags.type === "int")
    return String(parseInteger(value) ?? fatal(`bad numeric config value '${value}' for '${key}': invalid unit`));
  return (flags.path || flags.type === "path") && value !== null ? git.expandHome(value) : value;
}

function valueTest(pattern: string | undefined): Matcher {
  if (pattern === undefined) return () => true;
  const regex = extendedRegex(pattern.replace(/^!/, ""));
  return (value) => regex.test(value) !== pattern.startsWith("!");
}

function requireCount(words: string[], least: number, most: number): void {
  if (words.length >= least && words.length <= most) return;
  refuse(`wrong number of arguments, should be ${least === most ? least : `from ${least} to ${most}`}`, USAGE_STATUS);
}

function query(git: Session, flags: ConfigFlags, words: string[], entries: readonly ConfigEntry[]): number {
  requireCount(words, flags.list ? 0 : 1, flags.list ? 0 : 2);
  const [name = "", pattern] = words;
  const showsKeys = flags.list || flags.getRegexp;
  if (!showsKeys) checkKey(name, 1);
  const keys = showsKeys ? extendedRegex(name.includes(".") ? normalKey(name) : name.toLowerCase()) : undefined;
  const accepts = valueTest(pattern);
  const found = entries.filter(
    ({ key, value }) => (keys?.test(key) ?? key === normalKey(name)) && accepts(value ?? ""),
  );
  if (found.length === 0 && flags.default !== undefined)
    found.push({ key: name, value: flags.default, scope: "command" });
  for (const { key, value, scope, file } of showsKeys || flags.getAll ? found : found.slice(-1)) {
    const origin =
      file === undefined
        ? "command line:"
        : `file:${(scope === "local" && git.findRepository()?.shownPath(file)) || file}`;
    const shown = flags.nameOnly ? null : typed(git, flags, key, value);
    const joint = flags.null ? "\n" : flags.list ? "=" : " ";
    const text = showsKeys ? key + (shown === null ? "" : joint + shown) : (shown ?? "");
    const gap = flags.null ? "\0" : "\t";
    git.print(
      (flags.showScope ? scope + gap : "") + (flags.showOrigin ? origin + gap : "") + text + (flags.null ? "\0" : "\n"),
    );
  }
  return found.length > 0 || flags.list ? 0 : 1;
}

function change(git: Session, flags: ConfigFlags, words: string[], file: string): number {
  const editor = new ConfigEditor(git, file);
  const removes = flags.unset || flags.unsetAll;
  const [key, value] = words;
  if (flags.renameSection || flags.removeSection) {
    requireCount(words, flags.renameSection ? 2 : 1, flags.renameSection ? 2 : 1);
    if (value !== undefined) checkKey(`${value}.name`);
    return editor.renameSection(key, value) ? 0 : fatal(`no such section: ${key}`);
  }
  requireCount(words, removes ? 1 : 2, removes || flags.add ? 2 : 3);
  checkKey(key);
  const selects = flags.add ? () => false : valueTest(words[removes ? 1 : 2]);
  const old = readConfigFile(git, file, "local").filter(
    (entry) => entry.key === normalKey(key) && selects(entry.value ?? ""),
  );
  if (old.length > 1 && !flags.unsetAll && !flags.replaceAll) {
    const remedy = `\nerror: cannot overwrite multiple values with a single value\n       Use a regexp, --add or --replace-all to change ${key}.`;
    throw new GitError(`warning: ${normalKey(key)} has multiple values${removes ? "" : remedy}`, NOTHING_OR_TOO_MANY);
  }
  if (removes) return editor.unset(key, selects) ? 0 : NOTHING_OR_TOO_MANY;
  editor.set(key, flags.path || flags.type === "path" ? value : (typed(git, flags, key, value) ?? ""), selects);
  return 0;
}

export const config = defineSubcommand({
  name: "config",
  summary: "Read and change settings",
  usage: "[KEY [VALUE [PATTERN]]]",
  options,
  stopAtOperand: true,
  run(git, { flags, words }) {
    const file = chosenFile(git, flags);
    const asks = flags.get || flags.getAll || flags.getRegexp || flags.list;
    const changes =
      flags.add || flags.replaceAll || flags.unset || flags.unsetAll || flags.renameSection || flags.removeSection;
    if (changes || (!asks && words.length > 1)) {
      return change(git, flags, words, file ?? git.findRepository()?.file("config") ?? fatal("not in a git directory"));
    }
    if (flags.list && file !== undefined && !git.fs.existsSync(file))
      fatal(`unable to read config file '${file}': No such file or directory`);
    const scope = flags.global ? "global" : flags.system ? "system" : "local";
    const repo = git.findRepository();
    const entries = file === undefined ? directEntries(git, repo) : readConfigFile(git, file, scope);
    const follows = flags.includes || (file === undefined && !flags.noIncludes);
    return query(git, flags, words, follows ? withIncludes(git, entries, repo?.gitDir) : entries);
  },
});
