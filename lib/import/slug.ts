/** A few lower-case words of a text, fit for an id or a file's name. */
export function slug(text: string, most = 32): string {
  const words = text.slice(0, 10 * most).toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const joined = [...words.join("-")];
  return joined.length <= most ? joined.join("") : joined.slice(0, most + 1).join("").replace(/-[^-]*$/, "");
}
