// What the port of `events` lacks.
import events from "node:events";
import { nextTick } from "./loop.js";
import { deferred, part } from "./parts.js";

type Name = string | symbol;

const CAPTURES = Symbol("captureRejections");

Object.assign(
  events,
  deferred("on once addAbortListener", () => part("events")),
  {
    getEventListeners: (emitter: events, name: string) => emitter.listeners(name),
    getMaxListeners: (emitter: events) => emitter.getMaxListeners(),
    setMaxListeners(count: number, ...emitters: Partial<events>[]): void {
      if (emitters.length === 0) events.defaultMaxListeners = count;
      for (const emitter of emitters) emitter.setMaxListeners?.(count);
    },
    captureRejectionSymbol: Symbol.for("nodejs.rejection"),
    errorMonitor: Symbol("events.errorMonitor"),
    captureRejections: false,
    usingDomains: false,
  },
);

const { init } = events as unknown as { init(this: events): void };
Reflect.set(events, "init", function (this: events, options?: { captureRejections?: boolean }): void {
  init.call(this);
  if (options?.captureRejections || events.captureRejections) setCapturing(this, true);
});

function setCapturing(emitter: events, value: boolean): void {
  Object.defineProperty(emitter, CAPTURES, { value, configurable: true });
}

function passRejection(emitter: events, error: Error, name: Name, args: unknown[]): void {
  const handle = Reflect.get(emitter, events.captureRejectionSymbol);
  if (typeof handle === "function") return void handle.call(emitter, error, name, ...args);
  // A listener of errors that rejects too would be called for ever.
  setCapturing(emitter, false);
  try {
    emitter.emit("error", error);
  } finally {
    setCapturing(emitter, true);
  }
}

const { emit } = events.prototype;
events.prototype.emit = function (this: events, name: Name, ...args: unknown[]): boolean {
  if (name === "error") emit.call(this, events.errorMonitor, ...args);
  if (!Reflect.get(this, CAPTURES) || this.listenerCount(name) === 0) return emit.call(this, name, ...args);
  for (const listener of this.rawListeners(name)) {
    const result = listener.apply(this, args) as Promise<unknown> | undefined;
    result?.then?.(undefined, (error) => nextTick(() => passRejection(this, error, name, args)));
  }
  return true;
};

export { events };
