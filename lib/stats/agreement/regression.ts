import { type Estimate, studentEstimate } from "../estimate.ts";
import { mean, sum } from "../moments.ts";
import { ROUNDING } from "../rounding.ts";

export interface Point {
  x: number;
  y: number;
}

/**
 * The least-squares line, with HC3 intervals: grades are 0 or 1, so their variance is far from constant.
 * Null for fewer than four points, or where `x` hardly varies.
 */
export function fitLine(points: readonly Point[]): { slope: Estimate; intercept: Estimate } | null {
  const n = points.length;
  if (n < 4) return null;
  const xCentre = mean(points.map(({ x }) => x)), yCentre = mean(points.map(({ y }) => y));
  const spread = sum(points.map(({ x }) => (x - xCentre) ** 2));
  const leverage = (x: number) => 1 / n + (x - xCentre) ** 2 / spread;
  if (spread < ROUNDING || points.some(({ x }) => leverage(x) > 1 - ROUNDING)) return null;
  const slope = sum(points.map(({ x, y }) => (x - xCentre) * y)) / spread;
  const leftOutError = ({ x, y }: Point) => (y - yCentre - slope * (x - xCentre)) / (1 - leverage(x));
  const estimate = (value: number, weight: (x: number) => number) =>
    studentEstimate(value, sum(points.map((point) => (weight(point.x) * leftOutError(point)) ** 2)), n - 2);
  return {
    slope: estimate(slope, (x) => (x - xCentre) / spread),
    intercept: estimate(yCentre - slope * xCentre, (x) => 1 / n - xCentre * (x - xCentre) / spread),
  };
}

/** The slope of `y` on `x` among points of the same group: whatever sets the groups apart is held still. */
export function slopeWithin(groups: readonly (readonly Point[])[]): Estimate | null {
  const centred = groups.filter((group) => group.length > 1).flatMap((group) => {
    const xCentre = mean(group.map(({ x }) => x)), yCentre = mean(group.map(({ y }) => y));
    return group.map(({ x, y }) => ({ x: x - xCentre, y: y - yCentre }));
  });
  return fitLine(centred)?.slope ?? null;
}
