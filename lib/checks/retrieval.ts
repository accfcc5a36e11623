import { isRecord } from "../files/rows.ts";
import type { Case } from "../suite/case.ts";
import type { Answer } from "../systems/answer.ts";
import { fail, type Makers, pass, quoteAll } from "./grade.ts";
import { compilePattern } from "./pattern.ts";

/** `[refunds-2]` or `[1, 4]`, and not the text of a Markdown link. */
const BRACKETS = /\[([^\s[\],;]{1,80}(?:[,;] ?[^\s[\],;]{1,80}){0,20})\](?!\()/g;

function inBrackets(text: string): string[] {
  return Array.from(text.matchAll(BRACKETS), (match) => match[1]!.split(/[,;] ?/)).flat();
}

/** The ids that the model could cite: what the system retrieved, else the case's context. */
function idsSent({ retrieved }: Answer, { context }: Case, idsIn: (text: string) => string[]): string[] {
  return retrieved ??
    [context ?? []].flat().flatMap((part) => isRecord(part) ? [String(part.id)] : idsIn(String(part)));
}

export const retrievalChecks: Makers<"citations" | "retrieved"> = {
  citations(options) {
    const { pattern, min = 1 } = options === true ? {} as Exclude<typeof options, true> : options;
    const idsIn = pattern === undefined ? inBrackets : compilePattern(pattern).captures;
    return (answer, testCase) => {
      const cited = [...new Set(idsIn(answer.output))];
      const sent = new Set(idsSent(answer, testCase, idsIn));
      const invented = cited.filter((id) => !sent.has(id));
      if (invented.length > 0) return fail(`cites ${quoteAll(invented)}, which the context does not hold`);
      const found = cited.length === 0 ? "cites nothing" : `cites ${quoteAll(cited)}`;
      return cited.length >= min ? pass(found) : fail(min === 1 ? found : `${found}, and needs ${min} sources`);
    };
  },

  retrieved: (ids) => ({ retrieved }) => {
    if (!retrieved) return fail("the system did not say what it retrieved");
    const missing = ids.filter((id) => !retrieved.includes(id));
    return missing.length === 0 ? pass(`retrieved ${quoteAll(ids)}`) : fail(`did not retrieve ${quoteAll(missing)}`);
  },
};
