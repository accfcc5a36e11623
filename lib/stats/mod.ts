// Pure mathematics: no I/O, and the random source is always passed in.
export { binomialTail, signTest, wilsonInterval } from "./binomial.ts";
export { type NoiseSummary, noiseSummary, passAllK, passAnyK, type PassCount } from "./consistency.ts";
export { normalCdf, normalQuantile, tCdf, tQuantile } from "./distributions.ts";
export { type Random, seededRandom, shuffled } from "./random.ts";
export { mcnemarTest, type PairedT, pairedTTest, signFlipTest } from "./paired.ts";
