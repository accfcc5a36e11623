import type { Case } from "../core/case.ts";
import { asText } from "../util/values.ts";
import { wordsOf } from "../util/words.ts";
import type { Suite } from "./suite.ts";

const PHRASE_WORDS = 3;
const LEAKED_SHARE = 0.7;
/** Words that an edit may have added or dropped. */
const EDITED_WORDS = 3;

/** The cases whose input appears in a text, whole or nearly. By default that text is the suite's prompt. */
export function findLeaks(suite: Suite, prompt: string = suite.prompt.map((part) => part.content).join("\n")): Case[] {
  const inPrompt = Map.groupBy(phrasesOf(prompt).entries(), ([, phrase]) => phrase);
  if (inPrompt.size === 0) return [];
  const phrases = suite.cases.map((testCase) => phrasesOf(asText(testCase.input)));
  const holders = new Map<string, number>();
  for (const own of phrases) for (const phrase of new Set(own)) holders.set(phrase, (holders.get(phrase) ?? 0) + 1);
  // What many cases share is their template, and a prompt may well repeat that.
  const common = Math.max(3, suite.cases.length / 10);
  return suite.cases.filter((_, index) => {
    const distinctive = [...phrases[index]!.entries()].filter(([, phrase]) => holders.get(phrase)! <= common);
    // Phrases count only if they are close together: each votes for where in the prompt the input would begin.
    const votes = new Map<number, Set<number>>();
    for (const [at, phrase] of distinctive) {
      for (const [found] of inPrompt.get(phrase) ?? []) {
        for (let shift = 0; shift <= EDITED_WORDS; shift++) votes.getOrInsert(found - at + shift, new Set()).add(at);
      }
    }
    return votes.values().some((voters) => voters.size >= LEAKED_SHARE * distinctive.length);
  });
}

function phrasesOf(text: string): string[] {
  const words = wordsOf(text);
  return words.slice(PHRASE_WORDS - 1).map((_, start) => words.slice(start, start + PHRASE_WORDS).join(" "));
}
