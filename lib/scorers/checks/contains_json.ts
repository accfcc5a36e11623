import type { CheckArguments } from "../../core/check.ts";
import { closingBrace } from "../../util/json.ts";
import { tooDeep } from "../../util/limits.ts";
import { type CheckContext, fail, type Grader, pass } from "./grade.ts";

/** Reading from each opening brace is quadratic, so a text may be read only this many times over. */
const MAX_PASSES = 50;

export async function containsJson(schema: CheckArguments["contains_json"], context: CheckContext): Promise<Grader> {
  const problemIn = schema === true ? () => undefined : await context.schemas.compile(schema);
  return ({ output }) => {
    const objects = objectsIn(output);
    if (!objects) return { ...fail("has too many unclosed braces to search for JSON"), undecided: true };
    const problems = objects.map((object) => tooDeep(object) ? "is nested too deeply" : problemIn(object));
    if (problems.some((problem) => !problem)) return pass("holds a JSON object");
    return fail(objects.length === 0 ? "holds no JSON object" : `holds JSON that ${problems[0]}`);
  };
}

/** The outermost JSON objects in a text, or nothing if the search takes too long. */
function objectsIn(text: string): unknown[] | undefined {
  const objects: unknown[] = [];
  const opening = /\{\s*["}]/g;
  let read = 0;
  for (let found; (found = opening.exec(text));) {
    const end = closingBrace(text, found.index);
    if ((read += end - found.index) > MAX_PASSES * text.length) return undefined;
    try {
      objects.push(JSON.parse(text.slice(found.index, end + 1)));
      opening.lastIndex = end;
    } catch {
      // An object may still start inside it.
    }
  }
  return objects;
}
