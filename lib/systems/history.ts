// An agent may give back its whole state. What it was handed, and all before that, is not its own doing.
import { fromCell } from "../files/fields.ts";
import { canonical } from "../files/hash.ts";
import type { Message } from "./answer.ts";
import { toMessages } from "./messages.ts";
import { conversation, isConversation } from "./prompt.ts";
import { asText } from "./template.ts";

const MOST_TEXTS = 20;
const SHORTEST_TEXT = 8;

/** The messages that follow an input. Where it is not among them, `lastTurn` keeps only those after the user's last. */
export function ownPart(given: readonly Message[], input: unknown, { lastTurn }: { lastTurn: boolean }): Message[] {
  const spoken = (messages: readonly Message[]) => messages.filter(({ role }) => role !== "system");
  const [all, handed] = [spoken(given), spoken(toMessages(conversation(input)))];
  const last = handed.at(-1);
  const after = (isLast: (message: Message) => boolean) => {
    // The same words may come again in a later turn.
    const times = Math.max(1, handed.filter(isLast).length);
    const at = all.flatMap((message, at) => isLast(message) ? at : []).slice(0, times).at(-1);
    return at === undefined ? undefined : all.slice(at + 1);
  };
  const lastSaid = canonical(last);
  const exactly = after((message) => canonical(message) === lastSaid);
  if (exactly) return exactly;

  const echoed = handed.findIndex((message, at) => canonical(message) !== canonical(all[at]));
  const opening = all.slice(0, Math.max(0, all.findIndex(({ role }) => role === "user")));
  // It gave only its own part, in which a user's message is its own prompting.
  if (echoed <= 0 && opening.some(({ tool_calls }) => tool_calls)) return all;
  for (const text of tellingTexts(isConversation(input) ? last?.role === "user" && last.content : input)) {
    const quoted = after(({ role, content }) => role === "user" && asText(fromCell(content)).includes(text));
    if (quoted) return quoted;
  }
  const asked = lastTurn && echoed <= 0 ? all.findLastIndex(({ role, content }) => role === "user" && content) : echoed;
  return all.slice(Math.max(0, asked));
}

/** What an input may be known by inside a template: its longest text, then others that are no mere code or flag. */
function tellingTexts(input: unknown): string[] {
  const textsIn = (value: unknown): string[] =>
    typeof value === "string"
      ? [value.trim()]
      : Object.values(typeof value === "object" && value || {}).flatMap(textsIn);
  return textsIn(input).sort((a, b) => b.length - a.length).slice(0, MOST_TEXTS)
    .filter((text, place) => text.length >= (place === 0 ? 1 : SHORTEST_TEXT));
}
