import { type Case, caseInput } from "../core/case.ts";
import { asText } from "../util/values.ts";
import { wordsOf } from "../util/words.ts";
import type { Suite } from "./suite.ts";

const MIN_SIMILARITY = 0.7;
/** Each case is compared with those that share its rarest words, which keeps the search close to linear. */
const RARE_WORDS = 8;
const CASES_A_WORD = 200;
const CANDIDATES = 10;

/** Two cases that ask much the same thing. A similarity of 1 is the same words in the same order. */
export interface NearDuplicates {
  cases: [Case, Case];
  similarity: number;
}

/**
 * Finds duplicates and near-duplicates. Words weigh by their rarity in the suite, so cases made from one template are
 * not duplicates for the template's sake. Both the input and the case as a whole must be alike.
 */
export function findNearDuplicates(suite: Suite): NearDuplicates[] {
  const pairs: NearDuplicates[] = [];
  const distinct = new Map<string, { testCase: Case; input: string[]; whole: string[] }>();
  for (const testCase of suite.cases) {
    const { input, ...rest } = caseInput(testCase);
    const others = Object.keys(rest).sort().map((key) => rest[key] === suite.context ? "" : asText(rest[key])).join(
      " ",
    );
    // Punctuation can be all that sets two inputs apart, as in 2+2 and 2-2, so only case, spacing and the full stop go.
    const key = [asText(input).replace(/[.?!\s]+$/, ""), others].join("\0").toLowerCase().replace(/\s+/g, " ").trim();
    const first = distinct.get(key);
    if (first) pairs.push({ cases: [first.testCase, testCase], similarity: 1 });
    else distinct.set(key, { testCase, input: wordsOf(asText(input)), whole: wordsOf(key) });
  }

  const entries = [...distinct.values()];
  const [inputs, wholes] = [
    wordIndex(entries.map((entry) => entry.input)),
    wordIndex(entries.map((entry) => entry.whole)),
  ];
  const found = new Set<string>();
  for (const one of entries.keys()) {
    for (const other of wholes.candidates(one)) {
      const [a, b] = one < other ? [one, other] : [other, one];
      if (found.has(`${a} ${b}`)) continue;
      const similarity = Math.min(inputs.similarity(a, b), wholes.similarity(a, b), 0.99);
      if (similarity < MIN_SIMILARITY) continue;
      found.add(`${a} ${b}`);
      pairs.push({ cases: [entries[a]!.testCase, entries[b]!.testCase], similarity });
    }
  }
  return pairs.sort((a, b) => b.similarity - a.similarity);
}

function wordIndex(texts: readonly string[][]) {
  const sets = texts.map((words) => new Set(words));
  const holders = new Map<string, number[]>();
  sets.forEach((words, text) => words.forEach((word) => holders.getOrInsert(word, []).push(text)));
  const weights = new Map([...holders].map(([word, { length }]) => [word, Math.log((texts.length + 2) / length)]));
  const totals = sets.map((words) => words.values().reduce((total, word) => total + weights.get(word)!, 0));
  return {
    /** Weighted Jaccard. */
    similarity(a: number, b: number): number {
      let shared = 0;
      for (const word of sets[a]!) if (sets[b]!.has(word)) shared += weights.get(word)!;
      return shared === 0 ? 0 : shared / (totals[a]! + totals[b]! - shared);
    },
    candidates(text: number): number[] {
      const lists = [...sets[text]!].map((word) => holders.get(word)!).filter((list) => list.length > 1)
        .sort((a, b) => a.length - b.length).slice(0, RARE_WORDS);
      const votes = new Map<number, number>();
      for (const list of lists) {
        if (list.length > CASES_A_WORD) break;
        for (const other of list) if (other !== text) votes.set(other, (votes.get(other) ?? 0) + 1);
      }
      const least = votes.size > CASES_A_WORD ? 2 : 1;
      return [...votes].filter(([, count]) => count >= least).sort((a, b) => b[1] - a[1]).slice(0, CANDIDATES).map((
        [other],
      ) => other);
    },
  };
}
