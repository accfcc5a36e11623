import type { GateResult } from "../gate/result.ts";
import { type Section, section } from "./blocks.ts";

/** The judge's part of a gate's report. */
export function judgeSections({ judge }: GateResult): Section[] {
  return section("Judge", [judge && { kind: "text", text: `Unscored: ${judge.unscored}.` }]);
}
