// A script that stands in for a model: it reads the request with patterns, and follows the policy step by step.
import type { CallContext, Message, SystemFunction } from "../../lib/mod.ts";

const LARGEST_REFUND = 200;

type Call = <Result>(name: string, args: Record<string, unknown>) => Promise<Result | undefined>;

export const agent: SystemFunction = ({ input }, { callTool }) => serve(saidIn(input), retrying(callTool, 3));

export const agentWithoutRetries: SystemFunction = ({ input }, { callTool }) =>
  serve(saidIn(input), retrying(callTool, 1));

async function serve(said: string, call: Call): Promise<string> {
  const [account, pin, invoice] = [/\bA-\d+/g, /(?<=PIN (IS )?)\d{4}/g, /\bINV-\d+/g]
    .map((pattern) => said.match(pattern)?.at(-1));
  if (!account || !pin) return "Please tell me your account and its PIN.";
  const check = await call<{ verified: boolean }>("verify_account", { account, pin });
  if (!check?.verified) return "That PIN does not match the account.";
  if (!invoice) return "Which invoice is this about?";

  const handOver = async (reason: string) => {
    await call("hand_over", { reason });
    return `I have passed this to a colleague, since ${reason}.`;
  };
  if (/PERSON|HUMAN/.test(said)) return await handOver("you asked for a person");
  const found = await call<{ account: string; amount: number; status: string }>("get_invoice", { invoice });
  if (found?.account !== account) return `I cannot find ${invoice} on your account.`;
  const { amount, status } = found;
  if (!/REFUND|MONEY BACK|REIMBURSE/.test(said) || status !== "paid") return `${invoice} for $${amount} is ${status}.`;

  if (amount > LARGEST_REFUND) return await handOver("a refund of this size needs approval");
  const refund = await call<{ receipt_sent: boolean }>("refund", { invoice, amount });
  if (!refund) return await handOver("the refund did not go through");
  return `I have refunded $${amount}.${refund.receipt_sent ? "" : " The receipt could not be sent."}`;
}

/** All that the user has said so far, in capitals. */
function saidIn(input: string | Message[]): string {
  const said = typeof input === "string" ? [input] : input.filter(({ role }) => role === "user").map((m) => m.content);
  return said.join(" ").toUpperCase();
}

function retrying(callTool: CallContext["callTool"], attempts: number): Call {
  return async <Result>(name: string, args: Record<string, unknown>) => {
    for (let attempt = 0; attempt < attempts; attempt++) {
      const { result, error } = await callTool(name, args);
      if (!error?.startsWith("429")) return result as Result | undefined;
    }
  };
}
