export {
  type Arguments,
  type Awaitable,
  CommandError,
  type Context,
  count,
  DEFAULT_LIMITS,
  defineCommand,
  type ExecOptions,
  type FileSystem,
  type Input,
  inputs,
  integer,
  type LimitName,
  type Limits,
  named,
  type Option,
  type Output,
  oneOf,
  type Plugin,
  path,
  type Stats,
  SystemError,
  size,
  text,
  UsageError,
  type ValueType,
  VERSION,
  walk,
} from "../system/index.js";
export type { FileContent, Files, RunOptions, ShellOptions, Sink, Stdin } from "./options.js";
export type { RunResult } from "./result.js";
export { Shell } from "./shell.js";
export type { TemplateValue } from "./template.js";
