import { type Kind, majority, overall, TIE } from "../scorers/judge/values.ts";
import { mean } from "../stats/moments.ts";
import { groupsOf } from "../util/lists.ts";
import { orderOf, reasonOf, repeatOf } from "./grades.ts";
import type { Item } from "./items.ts";
import { isSettlement, raterKey, raterOf } from "./labels.ts";
import type { GradeRow } from "./tables.ts";

/** An item that has both a label and a grade row. */
export interface LabelledItem extends Item {
  /** The raters' majority, or on a scale their mean. */
  label: number;
  /** Each rater's own score, by `raterKey`. */
  ratings: Map<string, number>;
  /** Of a pair, the mean of both orders. Null where the judge's reply could not be read. */
  grade: number | null;
  /** Of a pair, the grade in each order that was tried. */
  orders: Map<string, number | null>;
  /** The grade when the judge was asked again. */
  retest: number | null;
  reason: string;
}

/** The raters' majority on each criterion, or on a scale their mean, as one score. A settlement decides a tie. */
export function consensus(labels: readonly GradeRow[], kind: Kind): number {
  const onCriterion = (rows: GradeRow[]) =>
    (kind === "scale" ? mean : majority)(scores(rows.some(isSettlement) ? rows.filter(isSettlement) : rows));
  return overall(groupsOf(labels, ({ criterion }) => criterion).map(onCriterion), kind);
}

/** Sets an item's labels against its grades, on one criterion or else on the output as a whole. */
export function join(item: Item, kind: Kind, criterion?: string): LabelledItem | undefined {
  const { labels, grades } = criterion === undefined ? comparable(item) : {
    labels: item.labels.filter((label) => label.criterion === criterion),
    grades: item.grades.filter((grade) => grade.criterion === criterion),
  };
  if (labels.length === 0 || grades.length === 0) return undefined;
  const criteria = new Set(labels.map((label) => label.criterion));
  const byRater = Map.groupBy(labels.filter((label) => !isSettlement(label)), (label) => raterKey(raterOf(label)));
  const complete = [...byRater].filter(([, rows]) => rows.length === criteria.size);
  const [first, second] = groupsOf(grades, repeatOf);
  const failed = first!.filter(({ value }) => value?.score === 0);
  return {
    ...item,
    label: consensus(labels, kind),
    ratings: new Map(complete.map(([rater, rows]) => [rater, overall(scores(rows), kind)])),
    ...gradeOf(first!, kind),
    retest: second ? gradeOf(second, kind).grade : null,
    reason: (kind === "pass_fail" && failed.length > 0 ? failed : first!).map(reasonOf).filter(Boolean).join(" / "),
  };
}

/** The judge's first grade on an output as a whole. */
export function wholeGrade({ grades }: Item, kind: Kind): number | null {
  return grades.length === 0 ? null : gradeOf(groupsOf(wholeOrAll(grades), repeatOf)[0]!, kind).grade;
}

/** Whether the raters are evenly split, or call a pair a tie. */
export function isTied({ label }: LabelledItem, kind: Kind): boolean {
  return kind !== "scale" && label === TIE;
}

/** Whether there is both a grade and a label to hold it against. */
export function isDecided(item: LabelledItem, kind: Kind): boolean {
  return item.grade !== null && !isTied(item, kind);
}

/** Whether a label or grade is of the output as a whole, and not of one criterion. */
export function isWhole({ criterion }: GradeRow): boolean {
  return criterion === "";
}

function scores(labels: readonly GradeRow[]): number[] {
  return labels.map(({ value }) => value!.score);
}

function gradeOf(rows: readonly GradeRow[], kind: Kind): Pick<LabelledItem, "grade" | "orders"> {
  const combined = (scores: (number | null)[]) => scores.includes(null) ? null : overall(scores as number[], kind);
  const byOrder = Map.groupBy(rows, (row) => kind === "pairwise" ? orderOf(row) : "");
  const orders = new Map(
    [...byOrder].map(([order, same]) => [order, combined(same.map((row) => row.value?.score ?? null))]),
  );
  return { grade: combined([...orders.values()]), orders };
}

/** Where both sides go by criteria, only those that both have can be compared. */
function comparable({ labels, grades }: Item): Pick<Item, "labels" | "grades"> {
  const within = (rows: GradeRow[], others: GradeRow[]) =>
    rows.filter((row) => others.some((other) => other.criterion === row.criterion));
  if (labels.some(isWhole) || grades.some(isWhole)) {
    return { labels: wholeOrAll(labels), grades: wholeOrAll(grades) };
  }
  return { labels: within(labels, grades), grades: within(grades, labels) };
}

function wholeOrAll(rows: GradeRow[]): GradeRow[] {
  return rows.some(isWhole) ? rows.filter(isWhole) : rows;
}
