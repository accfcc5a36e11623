// What errorbar and a host say to each other. A host is a worker or a Python process that runs the user's code.

/** The keys that lead into a value. */
export type Path = (string | number)[];

/** Where a value is: an export of a module, or something inside that export. */
export interface Address {
  file: string;
  /** Default: the default or only export. */
  name?: string;
  path?: Path;
}

export type ToHost =
  /** Imports a function, which later calls name by this message's `id`. */
  | { type: "load"; id: number; address: Address }
  /** Imports a value. Its functions are left out, and listed. */
  | { type: "read"; id: number; address: Address }
  /** With `sample`, the function gets a context after its arguments. `inArgs` are functions to put back in them. */
  | { type: "call"; id: number; function: number; args: unknown[]; inArgs: [Path, Address][]; sample?: number }
  | { type: "abort"; id: number }
  /** The answer to a `tool` message. `ended` says why the sample cannot go on. */
  | { type: "outcome"; tool: number } & (TimedOutcome | { ended: string });

/** What a tool gave, and how long the tool itself took. */
export interface TimedOutcome {
  outcome: unknown;
  tool_ms: number;
}

/** What a host has found out since its last reply. */
export interface HostUpdates {
  /** The project's files that have been imported. */
  imports?: string[];
  /** Variables of the environment that the code has set. */
  variables?: Record<string, string>;
}

export interface Reply extends HostUpdates {
  type: "reply";
  id: number;
  /** What a function returned, as JSON. */
  json?: string;
  /** How long it took, without the time that messages spent on their way. */
  latency_ms?: number;
  /** The source of a function that was loaded. */
  source?: string;
  /** A value that was read, and the functions that were in it. */
  value?: unknown;
  functions?: { path: Path; name: string; source: string }[];
  error?: string;
  /** The error is errorbar's own, and names its file. */
  isPlaced?: boolean;
}

export type FromHost =
  | Reply
  | { type: "tool"; id: number; tool: number; name: string; json: string }
  | { type: "log"; text: string };

/** A running host. */
export interface Channel {
  send(message: ToHost): void;
  /** Whether it keeps errorbar's process from exiting. */
  keepAlive(isBusy: boolean): void;
  stop(): Promise<void>;
}

export interface Listener {
  onMessage(message: FromHost): void;
  onEnd(cause: string): void;
}
