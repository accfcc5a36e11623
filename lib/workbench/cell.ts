// What the engine's functions gain in a notebook's cell. Every command loads this file, so the rest loads on use.
import { type Bundle, showing } from "../report/html/cell.ts";
import type { RunOptions } from "../sampling/options.ts";
import { isExpected } from "../util/errors.ts";
import { inKernel, withTypedCommands } from "../util/invocation.ts";
import { mapText } from "../util/json.ts";
import type * as Views from "./display/views.ts";
import { requireCurrent } from "./freshness.ts";
import { interruptible, withoutStack } from "./interrupt.ts";

export type ViewName = keyof typeof Views;
export type Viewed<Name extends ViewName> = Parameters<typeof Views[Name]>[0];

/** Makes a value show as one of the views when it is a cell's, as long as the files that it came from are unchanged. */
export function shown<Name extends ViewName, Value extends Viewed<Name> | null | undefined>(
  name: Name,
  value: Value,
): Value {
  const view = async (): Promise<Bundle> => {
    await requireCurrent(value);
    return mapText(await (await import("./display/views.ts"))[name](value as never), withTypedCommands);
  };
  return value && showing(value, () => withPlainErrors(view));
}

/** Runs work as it is given. In a kernel it gets a progress bar, and Stop ends it. */
export async function withProgress<Options extends RunOptions, Value>(
  options: Options,
  work: (options: Options) => Promise<Value>,
): Promise<Value> {
  if (!inKernel()) return await work(options);
  await using bar = (await import("./display/progress.ts")).progressBar();
  const kept = options.store
    ? "What the store has cached is kept: run the cell again to go on."
    : "Give it a store to resume next time.";
  return await withPlainErrors(() =>
    interruptible(`The run was interrupted. ${kept}`, (stop) =>
      work({
        ...options,
        signal: AbortSignal.any([stop, options.signal ?? []].flat()),
        onProgress: options.onProgress ?? bar.update,
      }))
  );
}

/** In a kernel, bad input is reported without the library's stack frames, which say nothing about it. */
export async function withPlainErrors<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (!inKernel() || !isExpected(error)) throw error;
    throw withoutStack(Object.assign(error, { message: withTypedCommands(error.message) }));
  }
}

/** A module's functions, each made asynchronous. */
export type Lazy<Module> = {
  readonly [Name in keyof Module]: Module[Name] extends (...args: infer Args) => infer Value
    ? (...args: Args) => Promise<Awaited<Value>>
    : never;
};

/** Some functions of a module, which is imported when one is first called. They refuse values that are out of date. */
export function lazily<Module, Name extends keyof Module>(
  load: () => Promise<Module>,
  names: readonly Name[],
): Lazy<Pick<Module, Name>> {
  const deferred = (name: Name) => (...args: unknown[]) =>
    withPlainErrors(async () => {
      await requireCurrent(...args);
      return ((await load())[name] as (...args: unknown[]) => unknown)(...args);
    });
  return Object.fromEntries(names.map((name) => [name, deferred(name)])) as Lazy<Pick<Module, Name>>;
}
