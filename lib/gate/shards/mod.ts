// One gate over several machines. The work is loaded only when it is asked for.
import type * as draw from "./draw.ts";
import type * as merge from "./merge.ts";

export type { Shard, ShardOutcome } from "./draw.ts";

export const drawShard: typeof draw.drawShard = async (...args) => (await import("./draw.ts")).drawShard(...args);
export const mergeShards: typeof merge.mergeShards = async (...args) =>
  (await import("./merge.ts")).mergeShards(...args);
