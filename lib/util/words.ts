/** `1 case`, `1,200 cases`. */
export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : many}`;
}

/** A whole number with commas. `toLocaleString` would load ICU's tables for it. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `0.845` as `84.5%`. */
export function percent(fraction: number, digits = 1): string {
  return `${(fraction * 100).toFixed(digits)}%`;
}

/** A difference of rates: `0.032` as `3.2 points`. */
export function points(difference: number): string {
  return `${hundredths(difference)} points`;
}

/**
 * A fraction in hundredths, to one decimal. The differences of a very large suite get a second, so as not to read as 0.
 */
export function hundredths(fraction: number): string {
  const size = Math.abs(fraction * 100);
  return (fraction * 100).toFixed(size >= 0.005 && size < 0.05 ? 2 : 1);
}

export function dollars(amount: number): string {
  return `$${amount >= 1 || amount === 0 ? amount.toFixed(2) : amount.toFixed(2 - Math.floor(Math.log10(amount)))}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

/** The first few names, and how many more there are. */
export function listNames(names: readonly string[], most = 8): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${grouped(names.length - most)} more` : "");
}

/** A text's length, in which a character outside the basic plane counts once. */
export function characters(text: string): number {
  return text.length - (text.match(/[\uD800-\uDBFF]/g)?.length ?? 0);
}

/** A name without what typing may vary: letter case, the space around it, and Unicode's forms. */
export function folded(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase();
}

/** A message without its final full stop, for use inside a sentence. */
export function clause(message: string): string {
  return message.replace(/\.$/, "");
}

/** Words in lower case. Scripts without spaces count by the character. */
export function wordsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu,
  ) ?? [];
}
