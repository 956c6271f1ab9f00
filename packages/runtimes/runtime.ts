import type { Context } from "../system/index.js";

/** What an installation gives its recipe. */
export interface Workshop {
  /** An empty directory, which becomes the plugin's once the recipe has ended well. */
  readonly directory: string;
  /** Another, which is thrown away. */
  readonly scratch: string;
  /** Pass it to every child process. */
  readonly signal?: AbortSignal;
  /** Tells the user what is being done. */
  report(step: string): void;
}

export interface Recipe {
  /** Gives the version that it installed. Throws an InstallError for a fault that the user can mend. */
  build(workshop: Workshop): Promise<string>;
}

export interface RuntimeCommand {
  /** `directory` holds what the recipe made. */
  run(ctx: Context, args: string[], directory: string): Promise<number>;
}

/** A language that is installed on demand. */
export interface Runtime {
  /** The first is its usual name. */
  readonly commands: readonly string[];
  /** Raise it when the recipe changes, so that what an older one made is refused. */
  readonly revision: number;
  recipe(): Promise<Recipe>;
  command(): Promise<RuntimeCommand>;
}

export class InstallError extends Error {}
