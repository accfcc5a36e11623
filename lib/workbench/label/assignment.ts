import { basename, resolve } from "node:path";
import { type Label, type LabelOwner, labelSchema } from "../../calibrate/labels.ts";
import { labellingQueue, type LabelTask, taskFor } from "../../calibrate/queue.ts";
import { readSuiteLabels } from "../../calibrate/suite/labels.ts";
import { judgeOf, labelsPath } from "../../scorers/judge/input.ts";
import type { Kind } from "../../scorers/judge/values.ts";
import { baselinePath, readBaseline } from "../../store/baseline.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError, unknownName } from "../../util/errors.ts";
import { isJsonLines } from "../../util/rows.ts";
import { validate } from "../../util/validate.ts";
import { tasksInFiles } from "./items.ts";
import type { LabellingFiles, LabellingOptions } from "./mod.ts";
import { type TiedLabel, tiesIn } from "./ties.ts";

/** What is to be labelled, by whom, and where the labels go. */
export interface Assignment {
  title: string;
  tasks: LabelTask[];
  file: string;
  owner: LabelOwner;
  /** When ties are settled: the raters' labels of each task. */
  ties?: ReadonlyMap<string, TiedLabel[]>;
  port?: number;
}

/** The labels that each kind of task takes. */
export const CHOICES: Record<Kind, readonly NonNullable<Label["label"]>[]> = {
  pass_fail: ["pass", "fail"],
  pairwise: ["a", "b", "tie"],
  scale: [1, 2, 3, 4, 5],
};

export function assignmentOf(from: Suite | LabellingFiles, given: LabellingOptions): Assignment {
  const isSuite = "cases" in from;
  const { labels = isSuite ? labelsPath(from) : "", rater, source, criterion, settle, port } = isSuite
    ? given
    : { ...from, ...given };
  if (!isJsonLines(labels)) throw new InputError("name a .jsonl file for the labels to be added to");
  const owner = validate(labelSchema.pick({ rater: true, source: true, criterion: true }), {
    rater: rater?.trim() || undefined,
    source,
    criterion,
  });
  const file = resolve(labels);
  if (!isSuite && [from.items, from.verdicts].some((path) => typeof path === "string" && resolve(path) === file)) {
    throw new InputError("the labels need a file of their own", { file: labels });
  }
  const title = isSuite ? from.name : typeof from.items === "string" ? basename(from.items) : "items";
  const all = isSuite ? tasksInSuite(from, { ...given, labels: file }) : tasksInFiles(from);
  const tasks = criterion === undefined ? all : onCriterion(all, criterion);
  if (!settle) return { title, tasks, file, owner, port };
  const ties = tiesIn(file, tasks, owner);
  if (ties.size === 0) {
    throw new InputError(
      "there is no tie to settle. For ties on one criterion or on pairs, add --criterion or --pairwise",
    );
  }
  return {
    title,
    tasks: tasks.filter(({ item_id }) => ties.has(item_id)),
    file,
    owner: { ...owner, settles: true },
    ties,
    port,
  };
}

function tasksInSuite(suite: Suite, { baseline: given, pairwise, labels, settle }: LabellingOptions): LabelTask[] {
  judgeOf(suite);
  const baseline = given ?? readBaseline(baselinePath(suite));
  if (!baseline) {
    throw new InputError(
      `the outputs to label are a baseline's, and "${suite.name}" has none: run \`errorbar baseline SUITE\``,
    );
  }
  const tasks = labellingQueue(suite, baseline, { pairwise });
  if (settle) {
    // A tie may be on an output that the baseline no longer has.
    const queued = new Set(tasks.map(({ item_id }) => item_id));
    const { inputs } = readSuiteLabels(suite, { baseline, labels })[pairwise ? "pairs" : "outputs"];
    tasks.push(
      ...inputs.filter(({ id }) => !queued.has(id)).map((input) => taskFor(suite, { input, round: 1, samples: [] })),
    );
  }
  if (tasks.length > 0) return tasks;
  throw new InputError(
    pairwise
      ? "there are no pairs to label: no case has two different outputs in the baseline"
      : "the baseline has no outputs of the cases that the rubric applies to: run `errorbar baseline SUITE --update`",
  );
}

function onCriterion(tasks: readonly LabelTask[], name: string): LabelTask[] {
  const applying = tasks.filter((task) => Object.hasOwn(task.criteria, name));
  if (applying.length === 0) {
    throw new InputError(
      unknownName("criterion", name, [...new Set(tasks.flatMap((task) => Object.keys(task.criteria)))]),
    );
  }
  return applying.map((task) => ({
    ...task,
    criteria: { [name]: task.criteria[name]! },
    grades: task.grades.filter(({ criterion }) => criterion === name),
  }));
}
