// The ways in which endpoints limit their rate. Each takes the time in milliseconds and gives 0, or the wait until a
// call would be accepted.

/** Refills steadily, up to `burst`. With `charges`, a refused call uses up allowance too. */
export function tokenBucket(perSecond, burst, charges = false) {
  let tokens = burst;
  let last;
  return (now) => {
    tokens = Math.min(burst, tokens + (now - (last ?? now)) * perSecond / 1000);
    last = now;
    if (tokens >= 1) return tokens--, 0;
    if (charges) tokens = Math.max(-burst, tokens - 1);
    return (1 - tokens) * 1000 / perSecond;
  };
}

export function fixedWindow(calls, windowMs) {
  let start = -Infinity;
  let used = 0;
  return (now) => {
    if (now >= start + windowMs) [start, used] = [start === -Infinity ? now : now - (now - start) % windowMs, 0];
    return used++ < calls ? 0 : start + windowMs - now;
  };
}

export function slidingWindow(calls, windowMs) {
  const times = [];
  return (now) => {
    while (times[0] <= now - windowMs) times.shift();
    return times.length < calls ? (times.push(now), 0) : times[0] + windowMs - now;
  };
}
