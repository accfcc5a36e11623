import { groupsOf } from "../../util/lists.ts";
import { mean, sampleVariance, sum } from "../moments.ts";
import { midranks } from "./correlation.ts";

/** For each item, the ratings that it got. Items rated once say nothing about agreement and are passed over. */
export type Ratings = readonly (readonly number[])[];

/** Krippendorff's alpha: 1 less the ratio of disagreement within items to disagreement among all ratings. */
export function krippendorffAlpha(ratings: Ratings, level: "nominal" | "ordinal" | "interval"): number | null {
  const items = ratings.filter((item) => item.length > 1);
  const all = items.flat();
  if (new Set(all).size < 2) return null;
  if (level === "ordinal") {
    // The ordinal distance between two values is the difference of their midranks.
    const rank = midranks(all);
    return krippendorffAlpha(items.map((item) => item.map((value) => rank.get(value)!)), "interval");
  }
  const disagreement = level === "nominal" ? unequalShare : sampleVariance;
  return 1 - sum(items.map((item) => item.length * disagreement(item))) / all.length / disagreement(all);
}

/** ICC(1,1): the share of a single rating's variance that belongs to the item, by one-way analysis of variance. */
export function intraclassCorrelation(ratings: Ratings): number | null {
  const items = ratings.filter((item) => item.length > 1);
  const all = items.flat();
  if (items.length < 2 || new Set(all).size < 2) return null;
  const centre = mean(all);
  const between = sum(items.map((item) => item.length * (mean(item) - centre) ** 2)) / (items.length - 1);
  const within = sum(items.map((item) => (item.length - 1) * sampleVariance(item))) / (all.length - items.length);
  const raters = (all.length - sum(items.map((item) => item.length ** 2)) / all.length) / (items.length - 1);
  return (between - within) / (between + (raters - 1) * within);
}

/** The chance that two of the values, drawn without replacement, differ. */
function unequalShare(values: readonly number[]): number {
  const equalPairs = sum(groupsOf(values, (value) => value).map((same) => same.length * (same.length - 1)));
  return 1 - equalPairs / (values.length * (values.length - 1));
}
