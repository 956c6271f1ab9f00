const SET_OFF = [
  "allexport",
  "emacs",
  "errexit",
  "errtrace",
  "functrace",
  "histexpand",
  "history",
  "ignoreeof",
  "keyword",
  "monitor",
  "noclobber",
  "noexec",
  "noglob",
  "nolog",
  "notify",
  "nounset",
  "onecmd",
  "physical",
  "pipefail",
  "posix",
  "privileged",
  "verbose",
  "vi",
  "xtrace",
] as const;
const SET_ON = ["braceexpand", "hashall", "interactive-comments"] as const;

const SHOPT_OFF = [
  "assoc_expand_once",
  "autocd",
  "cdable_vars",
  "cdspell",
  "checkhash",
  "checkjobs",
  "compat31",
  "compat32",
  "compat40",
  "compat41",
  "compat42",
  "compat43",
  "compat44",
  "direxpand",
  "dirspell",
  "dotglob",
  "execfail",
  "expand_aliases",
  "extdebug",
  "extglob",
  "failglob",
  "globstar",
  "gnu_errfmt",
  "histappend",
  "histreedit",
  "histverify",
  "huponexit",
  "inherit_errexit",
  "lastpipe",
  "lithist",
  "localvar_inherit",
  "localvar_unset",
  "login_shell",
  "mailwarn",
  "no_empty_cmd_completion",
  "nocaseglob",
  "nocasematch",
  "noexpand_translation",
  "nullglob",
  "progcomp_alias",
  "restricted_shell",
  "shift_verbose",
  "varredir_close",
  "xpg_echo",
] as const;
const SHOPT_ON = [
  "checkwinsize",
  "cmdhist",
  "complete_fullquote",
  "extquote",
  "force_fignore",
  "globasciiranges",
  "globskipdots",
  "hostcomplete",
  "interactive_comments",
  "patsub_replacement",
  "progcomp",
  "promptvars",
  "sourcepath",
] as const;

export type OptionName = (typeof SET_OFF | typeof SET_ON | typeof SHOPT_OFF | typeof SHOPT_ON)[number];

/** The options of `set` and `shopt`. A change makes a new object, so subshells share one. */
export type Options = Readonly<Record<OptionName, boolean>>;

export const SET_OPTIONS: readonly OptionName[] = [...SET_OFF, ...SET_ON].sort();
/** In the order in which bash lists them. */
export const SHOPT_OPTIONS: readonly OptionName[] = [
  ...new Set(["autocd" as const, ...[...SHOPT_OFF, ...SHOPT_ON].sort()]),
];

const ON: readonly OptionName[] = [...SET_ON, ...SHOPT_ON];
export const DEFAULT_OPTIONS = Object.fromEntries(
  [...SET_OPTIONS, ...SHOPT_OPTIONS].map((name) => [name, ON.includes(name)]),
) as Options;

/** In the order in which `$-` lists them. */
export const OPTION_LETTERS: ReadonlyMap<string, OptionName> = new Map([
  ["a", "allexport"],
  ["b", "notify"],
  ["e", "errexit"],
  ["f", "noglob"],
  ["h", "hashall"],
  ["k", "keyword"],
  ["m", "monitor"],
  ["n", "noexec"],
  ["p", "privileged"],
  ["t", "onecmd"],
  ["u", "nounset"],
  ["v", "verbose"],
  ["x", "xtrace"],
  ["B", "braceexpand"],
  ["C", "noclobber"],
  ["E", "errtrace"],
  ["H", "histexpand"],
  ["P", "physical"],
  ["T", "functrace"],
]);

/** Turning these on would change what scripts mean in ways that memsh does not implement, so it is refused. */
const UNSUPPORTED = /^(compat\d+|noexpand_translation)$/;

export function isSupported(name: OptionName): boolean {
  return !UNSUPPORTED.test(name);
}

export function findOption(names: readonly OptionName[], name: string): OptionName | undefined {
  return names.find((known) => known === name);
}

export function withOption(options: Options, name: OptionName, on: boolean): Options {
  if (options[name] === on) return options;
  const changed = { ...options };
  changed[name] = on;
  if (on && (name === "vi" || name === "emacs")) changed[name === "vi" ? "emacs" : "vi"] = false;
  if (name === "posix") changed.expand_aliases = changed.shift_verbose = on;
  if (name === "posix" && on) changed.inherit_errexit = true;
  if (name === "extdebug") changed.functrace = changed.errtrace = on;
  return changed;
}
