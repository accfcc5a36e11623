// errorbar's public API. Notebooks and the commands import nothing else from lib/.

export { InfraError, InputError, messageOf, unknownName } from "./files/errors.ts";
export { git } from "./files/git.ts";
export { jsonWithoutSecrets, redactor } from "./files/secrets.ts";
export { exists, writeWhole } from "./files/text.ts";
export { plural } from "./files/words.ts";

export type { Case } from "./suite/case.ts";
export { findSuites } from "./suite/load.ts";
export type { Budget, Policy, SuiteDefinition } from "./suite/schema.ts";
export type { Suite } from "./suite/suite.ts";

export type { Answer, Message, ToolCall } from "./systems/answer.ts";
export type { CallContext, SystemFunction } from "./systems/config.ts";

export type { Sample } from "./checks/sample.ts";
export type { Check, CheckFunction } from "./checks/schema.ts";

export type { Progress, RunOptions } from "./run/options.ts";
export { hasStore, Store } from "./run/store.ts";

export * from "./import/mod.ts";
export * from "./judge/mod.ts";
export * from "./stats/mod.ts";

export { type Baseline, baselinePath, storePath, writeBaseline } from "./gate/baseline.ts";
export { saveCalibration, type SuiteCalibration, type SuiteCalibrationOptions } from "./gate/calibrate_suite.ts";
export * from "./gate/decide/mod.ts";
export { type Finding, type Verdict, VERDICTS, worst } from "./gate/finding.ts";
export type { RunRow } from "./gate/history.ts";
export { type Look, looksPath } from "./gate/holdout/looks.ts";
export type { Overfitting } from "./gate/holdout/overfitting.ts";
export type { ProductionCheck } from "./gate/production.ts";
export type { Upkeep } from "./gate/upkeep.ts";
export type { Outlook } from "./gate/outlook.ts";
export type { BaselineOptions } from "./gate/record.ts";
export type { CaseResult, GateResult } from "./gate/result.ts";
export type { GateOptions } from "./gate/setup.ts";
export * from "./gate/base_ref/mod.ts";
export * from "./gate/shards/mod.ts";

export type { Report } from "./report/blocks.ts";
export { calibrationReport } from "./report/calibration.ts";
export { gateReport } from "./report/gate.ts";
export { overfittingReport } from "./report/holdout.ts";
export { productionReport } from "./report/production.ts";
export { upkeepReport } from "./report/upkeep.ts";
export { inert } from "./report/inert.ts";
export { toJson } from "./report/json.ts";
export { commentReport, toComment } from "./report/comment.ts";
export { toJunit } from "./report/junit.ts";
export { baselineJudgeSections, spendingText } from "./report/judge.ts";
export { toMarkdown } from "./report/markdown.ts";
export { outlookReport } from "./report/outlook.ts";
export { toTerminal } from "./report/terminal.ts";
export * from "./workbench/sql/mod.ts";
export * from "./workbench/label/mod.ts";

// The engine's entry points come by way of the workbench, which makes their values show well in a notebook.
export * from "./workbench/mod.ts";
export { calibrate, calibrateSuite } from "./workbench/mod.ts";
export * from "./report/html/mod.ts";
