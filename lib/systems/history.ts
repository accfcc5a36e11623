// An agent may give back its whole state. What it was handed, and all before that, is not its own doing.
import { canonical } from "../files/hash.ts";
import type { Message } from "./answer.ts";
import { toMessages } from "./messages.ts";
import { conversation, isConversation } from "./prompt.ts";
import { asText } from "./template.ts";

const isSame = (a?: Message, b?: Message): boolean => canonical(a) === canonical(b);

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
  const exactly = after((message) => isSame(message, last));
  if (exactly) return exactly;

  const echoed = handed.findIndex((message, at) => !isSame(message, all[at]));
  // It gave only its own part, in which a user's message is its own prompting.
  if (echoed <= 0 && all[0]?.role !== "user") return all;
  const question = longestText(isConversation(input) ? last?.role === "user" && last.content : input).trim();
  const quoted = question && after(({ role, content }) => role === "user" && asText(content).includes(question));
  if (quoted) return quoted;
  const asked = lastTurn && echoed <= 0 ? all.findLastIndex(({ role, content }) => role === "user" && content) : echoed;
  return all.slice(Math.max(0, asked));
}

/** Of an input with several fields, the question is likely the longest. */
function longestText(value: unknown): string {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value : "";
  return Object.values(value).map(longestText).reduce((a, b) => b.length > a.length ? b : a, "");
}
