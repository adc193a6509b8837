import { LeastsqError } from "../core/error.ts";
import { quote, quoteList } from "../core/text.ts";
import type { AnySource, Plan } from "../run/pass.ts";
import { draftFor, type Wanted } from "./choose.ts";
import type { Design } from "./design.ts";
import { isColumn } from "./roles.ts";
import { planStatistics } from "./statistics.ts";
import { planLags } from "./time/lags.ts";
import type { TimeStep } from "./time/step.ts";

/** The constant that holds the fit's step of time: its size, its slack and, for working days, the start of a week. */
const STEP = "time step";

/**
 * The design for a source, and the source to read for it. Lags are taken, and then the means, knots and breaks that
 * the formula needs are found and put in the design's `spec.constants`. A formula with none of these needs no pass.
 */
export function* prepareDesign<Kind extends AnySource>(
  given: Kind,
  wanted: Omit<Wanted, "fields">,
): Plan<{ design: Design; source: Kind }> {
  let spec: Wanted = Object.assign({}, wanted, { fields: given.fields });
  let design = draftFor(spec);
  const learn = (constants: Wanted["constants"]) => {
    spec = { ...spec, constants: { ...spec.constants, ...constants } };
    design = draftFor(spec);
  };
  const { source, step } = yield* planLagged(design, given);
  if (step) learn(stepConstant(step));
  while (design.wanted.length > 0) learn(yield* planStatistics(design, source));
  return { design, source };
}

export function stepConstant({ size, slack, weekStart }: TimeStep): Wanted["constants"] {
  return { [STEP]: [size, slack, ...(weekStart === undefined ? [] : [weekStart])] };
}

export function knownStep({ spec }: Design): TimeStep | undefined {
  const known = spec.constants?.[STEP];
  return known && { size: known[0], slack: known[1], weekStart: known[2] };
}

/** A source with a design's lags as further columns. New rows are lagged by the step of time that the fit found. */
export function planLagged<Kind extends AnySource>(design: Design, source: Kind, lags = design.lags) {
  const { time, fields } = design.spec;
  const panel = design.panel?.inputs.map((input) => design.inputs[input].name);
  const needed = [
    ...new Set([...lags.map(({ column }) => column), ...(panel ?? []), ...(time ? [time] : [])]),
  ];
  const absent = lags.length > 0 ? needed.find((name) => !isColumn(source.fields, name)) : undefined;
  if (absent !== undefined) {
    throw new LeastsqError("UNKNOWN_COLUMN", `There is no column ${quote(absent)}.`, {
      remedy: `Lags are taken from ${quoteList(needed)}. To predict, you may give ${quoteList(lags.map(({ name }) => name))} instead.`,
      value: absent,
    });
  }
  return planLags(source, {
    lags,
    time,
    panel,
    step: knownStep(design),
    like: fields,
  });
}
