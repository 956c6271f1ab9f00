// The parts of @elizaos/core that the plugin uses. They are spelt out, so that it loads and compiles without that package.

export interface Runtime {
  readonly agentId: string;
  readonly logger?: { warn(message: string): void };
  getSetting(key: string): unknown;
  getService(type: string): unknown;
  useModel(type: "TEXT_SMALL", params: { prompt: string }): Promise<unknown>;
}

export interface Message {
  readonly roomId?: string;
  readonly agentId?: string;
  readonly content: { readonly text?: string; readonly source?: string };
}

export interface State {
  readonly values?: Record<string, unknown>;
}

export type Callback = (content: { text: string; source?: string }) => Promise<unknown>;

export interface ActionResult {
  success: boolean;
  text: string;
  data?: Record<string, unknown>;
  error?: string;
}

export type Action = {
  name: string;
  description: string;
  similes: string[];
  examples: { name: string; content: { text: string; actions?: string[] } }[][];
  validate(runtime: Runtime, message: Message, state?: State): Promise<boolean>;
  handler(
    runtime: Runtime,
    message: Message,
    state?: State,
    options?: unknown,
    callback?: Callback,
  ): Promise<ActionResult>;
};

export interface Provider {
  name: string;
  description: string;
  position: number;
  get(
    runtime: Runtime,
    message: Message,
    state?: State,
  ): Promise<{ text: string; values: Record<string, unknown>; data: Record<string, unknown> }>;
}

// Core's Service has a protected member, so only a subclass of that very type passes for one. Where core is missing,
// this is `any`. The directive is in a doc comment so that it reaches the published types.
// biome-ignore lint/suspicious/noTsIgnore: whether there is an error depends on what is installed
/** @ts-ignore */
type ServiceClass = typeof import("@elizaos/core").Service;

/** The runtime asks nothing of a service's ancestry. */
export const Service: ServiceClass = class {} as unknown as ServiceClass;
