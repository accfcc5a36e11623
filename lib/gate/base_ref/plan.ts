import { isMeasured } from "../../core/finding.ts";
import { baselinePath, readBaseline } from "../../store/baseline.ts";
import { tierNames } from "../../suite/tiers.ts";
import { InputError } from "../../util/errors.ts";
import type { Finding, Note } from "../findings.ts";
import { runGate } from "../gate.ts";
import { type GateResult, withFindings } from "../result.ts";
import { withSeverity } from "../rules/severity.ts";
import type { GateOptions } from "../setup.ts";
import { type BaseSuite, findBaseSuites } from "./base_suites.ts";
import { baselineFindings, coversMost, madeComparable } from "./baseline.ts";
import { type Checkout, checkOut, orInputError } from "./checkout.ts";
import { gateCriticalCases, type Sides } from "./critical.ts";
import { editedCriticalCases, editFindings } from "./edits.ts";
import { fileFindings, filesDiffer } from "./files.ts";
import { regradeWithBaseFunctions } from "./functions.ts";
import type { GatePlan, GateRequest } from "./mod.ts";
import { withBaseRules } from "./rules.ts";

/** Runs work with a plan for each gate against the base, whose files last until the work is done. */
export async function withBasePlans<T>(
  ref: string,
  requests: readonly GateRequest[],
  work: (plans: GatePlan[]) => Promise<T>,
): Promise<T> {
  using checkout = await checkOut(ref, requests[0]!.suite.folder);
  const { bases, deleted } = await findBaseSuites(checkout, requests.map(({ suite }) => suite));
  const plans: GatePlan[] = [];
  for (const [index, request] of requests.entries()) plans.push(await planFor(request, bases[index], checkout));
  if (deleted.length > 0) {
    const { options } = plans[0]!;
    const finding: Finding = { rule: "base_suite_deleted", verdict: "review", figures: { files: deleted } };
    options.findings = [finding, ...options.findings!];
  }
  return await work(plans);
}

async function planFor(request: GateRequest, found: BaseSuite, checkout: Checkout): Promise<GatePlan> {
  const { suite: given, options, options: { tier = "pr" } } = request;
  const base = found instanceof InputError ? undefined : found;
  const baseTier = base && tierNames(base).includes(tier) ? tier : "pr";
  const head = base ? withBaseRules(base, given) : given;

  // Where the base has no suite, it may still have a baseline in the same place.
  const ownFile = request.baseline ?? baselinePath(given, tier);
  const trustedFile = base && !request.baseline ? baselinePath(base, baseTier) : checkout.pathOf(ownFile);
  const read = await orInputError(() => readBaseline(trustedFile));
  const trusted = read instanceof InputError ? null : read;
  const isRewritten = filesDiffer(trustedFile, ownFile);
  const own = trusted && !isRewritten ? trusted : readBaseline(ownFile);
  const baseline = trusted ? madeComparable(head, { trusted, own }, tier) : own;

  const findings = base
    ? [...editFindings(base, given), ...await fileFindings(base, given, { ...options, tier: baseTier })]
    : [noBaseSuite(found, checkout)];
  if (base && !trusted) {
    findings.push({ rule: "base_no_baseline", verdict: "review", figures: { base: checkout.name } });
  }
  if (trusted && isRewritten) findings.push(...await baselineFindings(head, { trusted, own }, tier));
  const figures = { base: checkout.name, commit: checkout.commit, baseline_rewritten: isRewritten };
  const notes: Note[] = trusted ? [{ kind: "base_ref", figures }] : [];
  return {
    suite: head,
    baseline,
    options: { ...options, findings, allowUnpaired: coversMost(head, own, tier) },
    run: (options) =>
      base && baseline
        ? gateAgainstBase({ base, head, baseline }, options, { baseTier, notes })
        : runGate(head, baseline, options),
  };
}

async function gateAgainstBase(
  sides: Sides,
  options: GateOptions,
  { baseTier, notes }: { baseTier: string; notes: Note[] },
): Promise<GateResult> {
  const { base, head, baseline } = sides, { findings = [], tier = "pr" } = options;
  const isStopped = findings.some(({ verdict }) => verdict === "infra");
  const edited = isStopped ? [] : editedCriticalCases(base, head, { base: baseTier, head: tier });
  const critical = await gateCriticalCases(sides, edited, options);
  return await runGate(head, baseline, {
    ...options,
    findings: [...critical.findings, ...findings],
    async amend(result) {
      if (!isMeasured(result.verdict)) return result;
      // A critical case that broke is shown as the base has it.
      const others = result.cases.filter(({ id }) => !critical.failed.some((failed) => failed.id === id));
      return {
        ...withFindings(result, withSeverity(await regradeWithBaseFunctions(sides, result), head.policy)),
        cases: [...others, ...critical.failed],
        typed_notes: [...notes, ...result.typed_notes],
      };
    },
  });
}

function noBaseSuite(found: BaseSuite, { name: base, shorten }: Checkout): Finding {
  return found instanceof InputError
    ? { rule: "base_unreadable", verdict: "review", figures: { base, error: shorten(found.message) } }
    : { rule: "base_new_suite", verdict: "review", figures: { base } };
}
