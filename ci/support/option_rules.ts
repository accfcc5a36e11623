// Rules on a command's options that a table of them cannot state.
import { InputError, unknownName } from "../../lib/util/errors.ts";

/** Refuses any of these options that was given. `why` follows its name in the message. */
export function refuseOptions(values: object, names: readonly string[], why: string): void {
  const given = names.find((name) => name in values);
  if (given) throw new InputError(`--${given} ${why}`);
}

/** The names in an option's list, each of which must be valid. `kind` says what they name. */
export function namesIn(option: string, list: string, kind: string, valid: readonly string[]): string[] {
  const names = list.toLowerCase().split(/[,\s]+/).filter(Boolean);
  const unknown = names.find((name) => !valid.includes(name));
  if (unknown) throw new InputError(`--${option}: ${unknownName(kind, unknown, valid)}`);
  return names;
}
