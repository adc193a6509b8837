import { type DroppedCounts, groupInputs } from "../accumulate/groups/dropped.ts";
import { holdGroups } from "../accumulate/groups/held-groups.ts";
import { accumulateGroups, type GroupTotals } from "../accumulate/groups.ts";
import { advice, option } from "../core/advice.ts";
import { type ErrorCode, LeastsqError, type Warning, warning } from "../core/error.ts";
import { checkOptions, type Rules } from "../core/options.ts";
import { countOf, formatCount, quoteList } from "../core/text.ts";
import type { KeyIndex } from "../data/keys.ts";
import { draftFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import { GroupFigures } from "../estimate/groups/figures.ts";
import { attempt, singular, solveGroups } from "../estimate/groups.ts";
import { testDf } from "../inference/covariance.ts";
import { GroupFits } from "../model/group-fits.ts";
import { Model } from "../model/model.ts";
import { type AnySource, carryOutSync, type Plan } from "../run/pass.ts";
import { type DataArguments, readArguments } from "./arguments.ts";
import { fitContents } from "./estimate.ts";
import { FIT_RULES, type FitOptions } from "./options.ts";
import { planFit, wantedDesign } from "./plan.ts";
import { type Settings, settle, settleFor } from "./settings.ts";

export interface GroupOptions extends Omit<FitOptions, "onRows" | "onEstimate"> {
  /** The column whose values make the groups, or several. */
  readonly by: string | readonly string[];
}

const { onRows: _onRows, onEstimate: _onEstimate, ...MODEL_RULES } = FIT_RULES;

export const GROUP_RULES: Rules<GroupOptions> = {
  ...MODEL_RULES,
  by: [
    "a column's name, or a list of names",
    (value) => [value].flat().every((name) => typeof name === "string"),
  ],
};

/**
 * Fits the same formula to each group of rows, as `fit` would to that group alone. The rows may come in any order. A
 * group that cannot be fitted has a problem, and the others go on.
 *
 * @example
 * const fits = fitBy(sales, "units ~ price", { by: "store" });
 * fits.get("Leeds").coefficients[1].estimate;
 */
export function fitBy(...given: DataArguments<GroupOptions>): GroupFits {
  const { source, formula, options } = readArguments(given);
  return carryOutSync(planFitBy(source, formula, options));
}

const MISTAKES: readonly ErrorCode[] = ["BAD_OPTION", "BAD_FORMULA", "BAD_USAGE", "UNKNOWN_COLUMN"];

/** By a warning's code: the first group whose model has it, and the number that do. */
type Warned = Map<string, { readonly first: Warning; readonly group: number; readonly count: number }>;

/** What either way of fitting finds. */
export interface Found {
  readonly index: KeyIndex;
  readonly figures: GroupFigures;
  /** Rows that lack a value to be grouped by. */
  readonly ungrouped: number;
  /** Rows that their groups dropped for a missing value. */
  readonly incomplete: number;
  readonly warned: Warned;
  modelOf(group: number): Model;
}

export function* planFitBy(
  source: AnySource,
  formula: string | undefined,
  given: GroupOptions,
): Plan<GroupFits> {
  const { keys, options, settings } = settleGroups(given);
  const design = draftFor({ ...wantedDesign(formula, options), fields: source.fields, by: keys });
  settleFor(design, settings);
  const found = yield* needsOnlyProducts(design, settings)
    ? fitFromProducts(design, source, settings)
    : fitFromRows(design, source, options);
  return groupFitsOf(design, found, source.warnings());
}

export function settleGroups(given: GroupOptions) {
  checkOptions(given, GROUP_RULES);
  const { by: wanted = [], ...options } = given;
  const keys = [wanted].flat();
  if (keys.length === 0) {
    throw new LeastsqError("BAD_OPTION", "No column was given to group by.", {
      remedy: advice`Name one with ${option("by")}.`,
    });
  }
  const settings = settle(options);
  return { keys, options, settings };
}

export function groupFitsOf(design: Design, found: Found, notes: readonly Warning[]): GroupFits {
  const by = groupInputs(design).map((input) => design.inputs[input].name);
  if (found.index.count === 0) {
    throw new LeastsqError(
      "TOO_FEW_ROWS",
      `There are no rows to fit that have a value in ${quoteList(by)}.`,
      {
        remedy: "Check the data.",
      },
    );
  }
  const warnings = [...notes, ...groupWarnings(found, by), ...sampleWarnings(found.index, found.warned)];
  return new GroupFits({ ...found, formula: design.spec.formula, by, warnings });
}

/** Whether the fit is least squares with classical errors, on columns that each row gives by itself. */
export function needsOnlyProducts(
  { absorbed, endogenous, lags, wanted }: Design,
  { estimator, given }: Settings,
): boolean {
  const plain: (keyof FitOptions)[] = ["weights", "frequency", "subset", "level", "anova", "method"];
  return (
    estimator.kind === "exact" &&
    given.every((name) => plain.includes(name)) &&
    [absorbed, endogenous, lags, wanted].every(({ length }) => length === 0)
  );
}

function* fitFromProducts(design: Design, source: AnySource, settings: Settings): Plan<Found> {
  return solveTotals(yield* accumulateGroups(design, source), settings);
}

export function solveTotals(
  totals: GroupTotals,
  settings: Settings,
  dropped: Pick<DroppedCounts, "of" | "ungrouped" | "incomplete"> = totals.dropped,
): Found {
  const { design } = totals;
  const alone = design.forSummary();
  const modelOf = (group: number) => {
    const omitted = dropped.of(group);
    const missing = omitted.missing.slice(0, alone.inputs.length);
    const contents = {
      design: alone,
      moments: totals.moments(group),
      omitted: { ...omitted, missing },
      notes: [],
    };
    return fitContents(contents, settings);
  };
  const { figures, doubtful } = solveGroups(totals);
  const warned: Warned = new Map();
  for (const group of doubtful)
    record(
      figures,
      warned,
      group,
      attempt(() => modelOf(group)),
    );
  const { ungrouped, incomplete } = dropped;
  return { index: totals.groups, figures, ungrouped, incomplete, warned, modelOf };
}

function* fitFromRows(design: Design, source: AnySource, options: FitOptions): Plan<Found> {
  const outcomes: (Model | LeastsqError)[] = [];
  const { groups, ungrouped } = yield* holdGroups(design, source, (group, rows) => {
    outcomes[group] = attempt(() => carryOutSync(planFit(rows, design.spec.formula, options)));
  });
  return gatherOutcomes(groups, outcomes, ungrouped);
}

/** `outcomes` has each group's model, or what stopped it. */
export function gatherOutcomes(
  groups: KeyIndex,
  outcomes: readonly (Model | LeastsqError)[],
  ungrouped: number,
): Found {
  // A mistake that leaves no group fitted, such as a misspelt term in a test, is the caller's problem.
  const faults = outcomes.filter((outcome) => outcome instanceof LeastsqError);
  const mistake = faults.find(({ code }) => MISTAKES.includes(code));
  if (mistake && faults.length === outcomes.length) throw mistake;
  const incomplete = outcomes.reduce(
    (total, outcome) => total + (outcome instanceof Model ? outcome.dropped : 0),
    0,
  );
  const figures = new GroupFigures(groups.count);
  const warned: Warned = new Map();
  for (const [group, outcome] of outcomes.entries()) record(figures, warned, group, outcome);
  return {
    index: groups,
    figures,
    ungrouped,
    incomplete,
    warned,
    modelOf: (group) => outcomes[group] as Model,
  };
}

function record(figures: GroupFigures, warned: Warned, group: number, outcome: Model | LeastsqError): void {
  if (outcome instanceof LeastsqError) {
    if (outcome.code === "TOO_FEW_ROWS" && typeof outcome.value === "number")
      figures.n[group] = outcome.value;
    figures.setProblem(group, outcome.message);
    return;
  }
  const { n, aliased, coefficients, rSquared } = outcome;
  figures.n[group] = n;
  const values = [rSquared, ...coefficients.flatMap(({ estimate, stdError }) => [estimate, stdError])];
  if (aliased.length > 0) figures.setProblem(group, singular(aliased[0]));
  else {
    for (const first of outcome.warnings.filter(({ code }) => code !== "ROWS_DROPPED")) {
      const known = warned.get(first.code) ?? { first, group, count: 0 };
      warned.set(first.code, { ...known, count: known.count + 1 });
    }
    const terms = coefficients.map(({ term }) => term);
    figures.set(group, {
      terms,
      df: testDf(Model.fitted(outcome)),
      values: values.map((value) => value ?? Number.NaN),
    });
  }
}

function groupWarnings({ figures, ungrouped, incomplete }: Found, by: readonly string[]): Warning[] {
  const drops = [
    ...(incomplete > 0 ? [`${countOf(incomplete, "row")} with missing values`] : []),
    ...(ungrouped > 0 ? [`${countOf(ungrouped, "row")} with no value to group by in ${quoteList(by)}`] : []),
  ];
  const failed = `${formatCount(figures.problems)} of ${countOf(figures.count, "group")} could not be fitted. Each has its reason.`;
  return [
    ...(drops.length > 0 ? [warning("ROWS_DROPPED", `Dropped ${drops.join(", and ")}.`)] : []),
    ...(figures.problems > 0 ? [warning("GROUPS_NOT_FITTED", failed)] : []),
  ];
}

/** One warning of each kind that the models have, since a table of groups shows none of their own. */
function sampleWarnings(index: KeyIndex, warned: Warned): Warning[] {
  return [...warned.values()].map(({ first, group, count }) => {
    const others = count > 1 ? ` and at least ${formatCount(count - 1)} more` : "";
    return { ...first, message: `In the group ${quoteList(index.labels(group))}${others}: ${first.message}` };
  });
}
