import * as z from "zod";

/** Text, which a spreadsheet or YAML may have turned into a number or a boolean. */
export const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** One value or several. */
export function oneOrMore<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  return z.union([z.array(item).min(1), item.transform((one) => [one])]);
}

/** The value that a table's cell spells in JSON, else the cell itself. */
export function fromCell(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** A list of names, which one cell holds separated by commas, semicolons or bars. */
export const names: z.ZodType<string[], string | readonly (string | number)[]> = z.preprocess((given) => {
  const value = fromCell(given);
  return typeof value === "string" ? value.split(/[,;|]/).map((name) => name.trim()).filter(Boolean) : value;
}, z.array(text));

/** True or false, however a person or a spreadsheet spells it. */
export const flag: z.ZodType<boolean, boolean | string | number> = z.preprocess(
  (value) => String(value).trim(),
  z.stringbool({ truthy: ["true", "yes", "y", "1", "pass", "x"], falsy: ["false", "no", "n", "0", "fail"] }),
);

/** A number that is not negative, perhaps as a table's text. */
export const amount: z.ZodType<number, number | string> = z.preprocess(
  // "1,234" is a thousand or barely one, by country, so it is left to be refused.
  (value) =>
    typeof value === "string" && /^\s*(?![1-9]\d{0,2},\d{3}\s*$)\d+([.,]\d+)?(e[-+]?\d+)?\s*$/i.test(value)
      ? Number(value.replace(",", "."))
      : value,
  z.number({ error: "expected a plain number such as 1234.5" }).nonnegative(),
);

/** A function in TypeScript, or a reference to one such as `./app.ts#answer`. */
export function functionOrModule<Fn>(): z.ZodType<string | Fn, string | Fn> {
  return z.union([z.string().min(1), z.custom<Fn>((value) => typeof value === "function")]);
}
