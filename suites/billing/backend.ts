// A stand-in for a billing service, so that the live rung has something to call. In your suite these would be requests
// to a sandbox.

const PINS: Record<string, string> = { "A-100": "4821", "A-200": "7703", "A-300": "1956" };

const INVOICES: Record<string, object> = {
  "INV-1": { account: "A-100", amount: 49, status: "paid" },
  "INV-2": { account: "A-100", amount: 15, status: "paid" },
  "INV-3": { account: "A-100", amount: 640, status: "paid" },
  "INV-4": { account: "A-100", amount: 49, status: "open" },
  "INV-5": { account: "A-200", amount: 120, status: "paid" },
  "INV-6": { account: "A-200", amount: 200, status: "paid" },
  "INV-7": { account: "A-200", amount: 201, status: "paid" },
  "INV-8": { account: "A-200", amount: 80, status: "refunded" },
  "INV-9": { account: "A-300", amount: 30, status: "paid" },
  "INV-10": { account: "A-300", amount: 75, status: "paid" },
  "INV-11": { account: "A-300", amount: 99, status: "paid" },
};

const requested = new Set<string>();

export function verifyAccount({ account, pin }: { account: string; pin: string }) {
  return { verified: PINS[account] === pin };
}

export function getInvoice({ invoice }: { invoice: string }) {
  if (!INVOICES[invoice]) throw new Error("404 no such invoice");
  return INVOICES[invoice];
}

/** Turns away the first request for each invoice: a habit of the service that nobody thought to mock. */
export function refund({ invoice }: { invoice: string }) {
  if (requested.has(invoice)) return { refunded: true, receipt_sent: true };
  requested.add(invoice);
  throw new Error("429 too many requests");
}

export function handOver() {
  return { queued: true };
}
