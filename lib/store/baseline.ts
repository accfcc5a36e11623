import { join } from "node:path";
import type { Suite } from "../suite/suite.ts";
import { tierOf } from "../suite/tiers.ts";
import { InputError } from "../util/errors.ts";
import { exists, isDevice, isFile } from "../util/files.ts";
import { sortedById } from "../util/lists.ts";
import { BASELINE_VERSION, type Header, readBaselineLines, writeBaselineLines } from "./baseline_file.ts";
import { type BaselineCase, fromLine, hasSameAnswers, latencyHasMoved, type Line, toLine } from "./baseline_line.ts";

/** Several runs of the trusted version, kept per case. */
export interface Baseline extends Omit<Header, "latency_ms"> {
  cases: BaselineCase[];
}

/** Where a suite's baseline for a tier is kept. */
export function baselinePath(suite: Suite, tier?: string): string {
  const { baseline } = tierOf(suite, tier);
  return join(suite.root, "baselines", `${suite.name}${baseline ? `.${baseline}` : ""}.jsonl`);
}

/** Where a suite's samples and runs are kept. */
export function storePath(suite: Suite): string {
  return join(suite.root, ".errorbar");
}

/** Reads a baseline's file, of any format version. Null if there is none, which a gate reports as `stale`. */
export function readBaseline(file: string): Baseline | null {
  if (!exists(file)) return null;
  const { header: { latency_ms, ...header }, lines } = readBaselineLines(file);
  const newer = new Map(latency_ms);
  const cases = sortedById([...lines.values()]).map((line) => fromLine(line, newer.get(line.id)));
  return { ...header, version: BASELINE_VERSION, cases };
}

/**
 * Writes a baseline, one line a case. A case whose answers are as before keeps its line. Those cases keep their old
 * latencies too, unless the system has become slower or faster: the new ones then go in the header.
 */
export function writeBaseline(file: string, { cases, ...header }: Baseline): void {
  const old = previousFile(file);
  const fresh = sortedById(cases).map(toLine);
  const unchanged = fresh.filter((line) => old.lines.has(line.id) && hasSameAnswers(line, old.lines.get(line.id)!));
  const kept = new Map(unchanged.map(({ id }) => [id, old.lines.get(id)!]));

  const stored = unchanged.map(({ id }) => old.latencies.get(id) ?? kept.get(id)!.latency_ms);
  const measured = unchanged.map((line) => line.latency_ms);
  const latencies = latencyHasMoved(stored.flat(), measured.flat()) ? measured : stored;
  const newer = unchanged.map(({ id }, index): [string, Line["latency_ms"]] => [id, latencies[index]!])
    .filter(([id, own]) => own.join() !== kept.get(id)!.latency_ms.join());

  const lines = fresh.map((line) => kept.get(line.id) ?? line);
  writeBaselineLines(file, { ...header, latency_ms: newer.length > 0 ? newer : undefined }, lines);
}

/** What the file holds now. A damaged one is repaired by recording again, so that counts as empty. */
function previousFile(file: string): { lines: Map<string, Line>; latencies: Map<string, Line["latency_ms"]> } {
  try {
    if (isFile(file) && !isDevice(file)) {
      const { header, lines } = readBaselineLines(file);
      return { lines, latencies: new Map(header.latency_ms) };
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return { lines: new Map(), latencies: new Map() };
}
