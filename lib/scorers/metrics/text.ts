// How alike two texts are, from 0 to 1.
import { wordsOf } from "../../util/words.ts";

const ARTICLES = ["a", "an", "the"];

/** The F1 of shared words, as in SQuAD (Rajpurkar et al., 2016): case, punctuation and English articles don't count. */
export function tokenF1(output: string, reference: string): number {
  const tokensOf = (text: string) =>
    wordsOf(text.replace(/[!-/:-@[-`{-~’]/g, "")).filter((word) => !ARTICLES.includes(word));
  const [found, wanted] = [tokensOf(output), tokensOf(reference)];
  // SQuAD gives 1 where both are left without words, which would let "the" match the answer "A".
  if (wanted.length === 0) return Number(found.length === 0 && wordsOf(output).join() === wordsOf(reference).join());
  const unmatched = Map.groupBy(wanted, (word) => word);
  const shared = found.filter((word) => unmatched.get(word)?.pop() !== undefined).length;
  return 2 * shared / (found.length + wanted.length);
}

/** ROUGE-L (Lin, 2004): the F1 of the longest common subsequence of words, with no stemming. */
export function rougeL(output: string, reference: string): number {
  const [found, wanted] = [wordsOf(output), wordsOf(reference)];
  if (found.length === 0 || wanted.length === 0) return 0;
  return 2 * commonSubsequenceLength(found, wanted) / (found.length + wanted.length);
}

/**
 * The bit-vector method of Crochemore and others (2001). A row of the usual table is one number, with a 0 for each word
 * of `other` at which the length grows.
 */
function commonSubsequenceLength(one: readonly string[], other: readonly string[]): number {
  const positions = new Map<string, bigint>();
  other.forEach((word, index) => positions.set(word, (positions.get(word) ?? 0n) | 1n << BigInt(index)));
  const ones = (1n << BigInt(other.length)) - 1n;
  let row = ones;
  for (const word of one) {
    const matches = row & (positions.get(word) ?? 0n);
    row = ((row + matches) | (row - matches)) & ones;
  }
  return (row ^ ones).toString(2).replaceAll("0", "").length;
}

/** One minus the Levenshtein distance of the trimmed texts, as a share of the longer one's characters. */
export function editSimilarity(output: string, reference: string): number {
  const [shorter, longer] = [output, reference].map((text) => [...text.trim().normalize()])
    .sort((a, b) => a.length - b.length) as [string[], string[]];
  return 1 - editDistance(longer, shorter) / Math.max(longer.length, 1);
}

/**
 * The bit-vector method of Myers (1999), with his names, in blocks of 32 characters of `other`. Of a column of the
 * usual table, `plus` and `minus` mark the cells that are one more and one less than the cell above.
 */
function editDistance(one: readonly string[], other: readonly string[]): number {
  const blocks = Math.ceil(other.length / 32), empty = () => new Int32Array(blocks);
  const positions = new Map<string, Int32Array>(), nowhere = empty();
  other.forEach((character, index) => positions.getOrInsertComputed(character, empty)[index >> 5]! |= 1 << index);
  const plus = empty().fill(-1), minus = empty();
  for (const character of one) {
    const matches = positions.get(character) ?? nowhere;
    for (let block = 0, plusCarry = 1, minusCarry = 0; block < blocks; block++) {
      const pv = plus[block]!, mv = minus[block]!, xv = matches[block]! | mv, eq = matches[block]! | minusCarry;
      const xh = (((eq & pv) + pv) ^ pv) | eq, ph = mv | ~(xh | pv), mh = pv & xh;
      const shifted = ph << 1 | plusCarry;
      plus[block] = mh << 1 | minusCarry | ~(xv | shifted);
      minus[block] = shifted & xv;
      plusCarry = ph >>> 31;
      minusCarry = mh >>> 31;
    }
  }
  const bit = (marks: Int32Array, index: number) => marks[index >> 5]! >>> index & 1;
  return other.reduce((distance, _, index) => distance + bit(plus, index) - bit(minus, index), one.length);
}
