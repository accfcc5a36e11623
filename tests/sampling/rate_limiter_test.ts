import assert from "node:assert/strict";
import { RateLimiter } from "../../lib/sampling/rate_limiter.ts";
import { fixedWindow, slidingWindow, tokenBucket } from "../support/rate_limits.ts";

/** Calls for two simulated minutes, a millisecond at a time. */
function simulate(limit, latency) {
  const limiter = new RateLimiter();
  const counts = { answered: 0, refused: 0 };
  let underWay = [];
  for (let now = 0; now < 120_000; now++) {
    for (const { sentAt, refused } of underWay.filter((call) => call.due <= now)) {
      refused ? limiter.refused(sentAt, now) : limiter.answered(sentAt);
      counts[refused ? "refused" : "answered"]++;
    }
    underWay = underWay.filter((call) => call.due > now);
    while (underWay.length < 32 && limiter.take(now + 0.5) === 0) {
      const refused = limit(now) > 0;
      underWay.push({ sentAt: now + 0.5, refused, due: now + (refused ? 2 : latency) });
    }
  }
  return counts;
}

Deno.test("the rate limiter finds over 90% of the allowed rate under each kind of limit, with few refusals", () => {
  const limits = {
    "small bucket": () => tokenBucket(50, 3),
    "large bucket": () => tokenBucket(50, 200),
    "bucket that charges for refusals": () => tokenBucket(50, 20, true),
    "fixed window": () => fixedWindow(50, 1000),
    "sliding window": () => slidingWindow(50, 1000),
  };
  for (const [name, limit] of Object.entries(limits)) {
    for (const latency of [5, 200]) {
      const { answered, refused } = simulate(limit(), latency);
      assert(answered >= 0.9 * 50 * 120 && refused < answered / 2, `${name}: ${answered} answered, ${refused} refused`);
    }
  }
});
