// What every tool is given to do: ask for a 200-byte JSON answer, and check it three ways.
export const ANSWER = JSON.stringify({ status: "approved", order: "ORD-123456", note: "" })
  .replace('""', `"${"The refund is on its way. ".repeat(8).slice(0, 148)}"`);

export const SCHEMA = {
  type: "object",
  required: ["status", "order"],
  properties: { status: { type: "string" }, order: { type: "string" } },
};
export const NEEDLE = "approved";
export const PATTERN = "ORD-\\d{6}";
export const PROMPT = "Answer as JSON. {{ input }}";
export const MODEL = "gpt-4.1-mini";
export const CONCURRENCY = 64;

export const inputs = (count) => Array.from({ length: count }, (_, index) => `Can I get a refund for order ${index}?`);
