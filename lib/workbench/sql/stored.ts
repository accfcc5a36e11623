// The store's runs, cases, samples and grades as flat tables.
import { conversationOf } from "../../core/conversation.ts";
import type { RunCase } from "../../core/run.ts";
import type { Sample } from "../../core/sample.ts";
import type { CaseResult } from "../../gate/result.ts";
import { type CaseOutline, readCase, readOutline, type RunRow, scoreNames } from "../../store/history.ts";
import type { Store } from "../../store/store.ts";
import { asText } from "../../util/values.ts";
import type { Column, ColumnType } from "./columns.ts";

type Types = Record<string, ColumnType>;
type Row = Record<string, unknown>;

/** How one SQL table is read from the store. */
export interface StoredTable {
  /** Columns that are quick to read, and are read before any query asks. */
  quick: Types;
  /** Columns that need each case's text. */
  detail: Types;
  /** The rows of one run, with the `detail` columns or without. */
  rows(run: RunRow, cases: () => CaseOutline[], read?: (outline: CaseOutline) => RunCase): Row[];
}

/** The part of a store that a database shows. */
export interface Scope {
  runs: readonly RunRow[];
  /** Cases that are held out now, though they may not have been when they ran. */
  hidden: readonly string[];
}

export const TABLE_NAMES: readonly string[] = ["runs", "cases", "samples", "grades"];

const SAMPLE_KEY = { run_id: "BIGINT", case_id: "VARCHAR", sample: "BIGINT", resampled: "BOOLEAN" } as const;

function sampleKey({ run_id }: RunRow, { id, first_samples }: CaseOutline, sample: number): Row {
  return { run_id, case_id: id, sample, resampled: sample >= first_samples };
}

const RUNS: StoredTable = {
  quick: {
    run_id: "BIGINT",
    suite: "VARCHAR",
    kind: "VARCHAR",
    tier: "VARCHAR",
    started_at: "TIMESTAMP",
    verdict: "VARCHAR",
    model: "VARCHAR",
    prompt_version: "VARCHAR",
    pass_rate: "DOUBLE",
    cost_usd: "DOUBLE",
    latency_p95_ms: "DOUBLE",
    calls: "BIGINT",
    commit: "VARCHAR",
    variant: "VARCHAR",
  },
  detail: {},
  rows: (run) => [{ ...run }],
};

const CASES: StoredTable = {
  quick: {},
  detail: {
    run_id: "BIGINT",
    case_id: "VARCHAR",
    tags: { list: "VARCHAR" },
    critical: "BOOLEAN",
    risk: "VARCHAR",
    input: "VARCHAR",
    expected: "VARCHAR",
    baseline_passes: "BIGINT",
    baseline_samples: "BIGINT",
  },
  rows: ({ run_id }, cases, read) =>
    cases().map((outline) => {
      const entry: Partial<CaseResult> = read!({ ...outline, samples: [] });
      const { baseline_passed = [] } = entry;
      const baseline = {
        baseline_passes: baseline_passed.filter(Boolean).length,
        baseline_samples: baseline_passed.length,
      };
      return { ...entry, ...baseline, run_id, case_id: entry.id };
    }),
};

const GRADES: StoredTable = {
  quick: {},
  detail: {
    ...SAMPLE_KEY,
    grader: "VARCHAR",
    name: "VARCHAR",
    passed: "BOOLEAN",
    score: "DOUBLE",
    reason: "VARCHAR",
    model: "VARCHAR",
  },
  rows: (run, cases, read) =>
    cases().flatMap((outline) =>
      read!(outline).samples.flatMap((sample, index) =>
        gradesOf(sample).map((grade) => Object.assign(sampleKey(run, outline, index), grade))
      )
    ),
};

/** A row for each check and metric, and for each judge's mark on each criterion. */
function gradesOf({ scores = [], judgement }: Sample): Row[] {
  // A rating is no pass or fail by itself. A score of 1 that does not pass is the lowest of a scale.
  const isRating = (judgement?.score ?? 0) > Number(judgement?.passed);
  const marks = (judgement?.votes ?? []).flatMap(({ model, marks }) =>
    Object.entries(marks).map(([name, { score, reason }]) => (
      { grader: "judge", name, passed: isRating ? null : score === 1, score, reason, model }
    ))
  );
  const byCode = scores.filter(({ kind }) => kind !== "judge");
  return [
    ...byCode.map(({ kind, name, passed, value, reason }) => ({ grader: kind, name, passed, score: value, reason })),
    ...marks,
  ];
}

const SAMPLE_FIGURES: Types = {
  ...SAMPLE_KEY,
  passed: "BOOLEAN",
  latency_ms: "DOUBLE",
  cost_usd: "DOUBLE",
  input_tokens: "BIGINT",
  output_tokens: "BIGINT",
};

const SAMPLE_TEXT: Types = {
  output: "VARCHAR",
  reason: "VARCHAR",
  model: "VARCHAR",
  finish_reason: "VARCHAR",
  tools: { list: "VARCHAR" },
  retrieved: { list: "VARCHAR" },
  judge_score: "DOUBLE",
  trace_url: "VARCHAR",
  transcript: { list: { struct: new Map([["role", "VARCHAR"], ["content", "VARCHAR"], ["tool_calls", "VARCHAR"]]) } },
};

function samplesTable(names: Iterable<string>): StoredTable {
  const columns = scoreColumns(names);
  return {
    quick: { ...SAMPLE_FIGURES, ...Object.fromEntries([...columns.values()].map((name) => [name, "DOUBLE" as const])) },
    detail: SAMPLE_TEXT,
    rows: (run, cases, read) =>
      cases().flatMap((outline) => {
        const entry = read?.(outline);
        return outline.samples.map(({ passed, latency_ms, cost_usd, input_tokens, output_tokens, scores }, sample) => {
          const { run_id, case_id, resampled } = sampleKey(run, outline, sample);
          // Spelt out, since spreading is slow for a million rows.
          const row: Row = {
            run_id,
            case_id,
            sample,
            resampled,
            passed,
            latency_ms,
            cost_usd,
            input_tokens,
            output_tokens,
          };
          if (entry) Object.assign(row, textFields(entry, entry.samples[sample]!));
          for (const [name, column] of columns) row[column] = scores?.[name];
          return row;
        });
      }),
  };
}

function textFields(entry: RunCase, sample: Sample): Row {
  const transcript = conversationOf(entry, sample).map(({ role, content, tool_calls }) => (
    { role, content: content === null ? null : asText(content), tool_calls }
  ));
  const tools = sample.tool_calls?.map((call) => call.name);
  const { output, reason, model, finish_reason, retrieved, trace_url, judgement } = sample;
  return {
    output,
    reason,
    model,
    finish_reason,
    tools,
    retrieved,
    judge_score: judgement?.score,
    trace_url,
    transcript,
  };
}

/** Each score's column: its name, with `_` for a dot, and after `score_` where the name is taken. */
function scoreColumns(names: Iterable<string>): Map<string, string> {
  const taken = new Set(Object.keys({ ...SAMPLE_FIGURES, ...SAMPLE_TEXT }));
  return new Map([...names].map((name) => {
    let column = name.replaceAll(".", "_");
    while (taken.has(column.toLowerCase())) column = `score_${column}`;
    taken.add(column.toLowerCase());
    return [name, column];
  }));
}

/** The tables of a part of a store, by name. */
export function storedTables(store: Store | undefined, { runs }: Scope): Record<string, StoredTable> {
  const names = new Set(runs.flatMap(({ run_id }) => scoreNames(store!, run_id)));
  return { runs: RUNS, cases: CASES, samples: samplesTable(names), grades: GRADES };
}

/** Each batch has a fixed cost in DuckDB, and is copied several times on its way there. */
const BATCH = { rows: 20_000, characters: 2 ** 21 };

/** A table's rows in batches, so that a large store is never in memory twice. There is at least one batch. */
export function* readStored(
  store: Store | undefined,
  table: StoredTable,
  { scope, detailed }: { scope: Scope; detailed: boolean },
): Generator<Column[]> {
  const types = Object.entries({ ...table.quick, ...detailed && table.detail });
  const columnsOf = (rows: Row[]) =>
    types.map(([name, type]) => ({ name, type, values: rows.map((row) => row[name]) }));
  const hidden = new Set(scope.hidden);
  const read = detailed ? (outline: CaseOutline) => readCase(store!, outline) : undefined;
  const rows: Row[] = [];
  let characters = 0;
  for (const run of scope.runs) {
    const cases = () => readOutline(store!, run.run_id).filter(({ id }) => !hidden.has(id));
    for (const row of table.rows(run, cases, read)) {
      characters += asText(row.output ?? row.input ?? row.reason).length;
      if (rows.push(row) < BATCH.rows && characters < BATCH.characters) continue;
      yield columnsOf(rows.splice(0));
      characters = 0;
    }
  }
  yield columnsOf(rows);
}
