import { LIMITS } from "../../core/limits.ts";
import { checkOptions, isWhole, type Rules } from "../../core/options.ts";
import { extent, figureText, linearAxis, wholeAxis } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import {
  chooseDescent,
  type DescentOptions,
  describeDescent,
  describeScale,
  keptSteps,
  RUN_RULES,
} from "./descent.ts";
import type { Point } from "./geometry.ts";
import { isNumbers, PICTURE_RULES, type PictureOptions } from "./options.ts";
import { Panel } from "./panel.ts";
import { makeSheet, paletteOf, type Sheet } from "./sheet.ts";
import type { Subject } from "./subject.ts";
import { exitMark, nearestWithin } from "./trail.ts";

export interface CostState {
  /** The costs to draw instead of running the descent; the first is the cost before any step. */
  readonly costHistory?: ArrayLike<number>;
  /** The step to mark; the last unless given. */
  readonly iteration?: number;
}

export interface CostOptions extends PictureOptions, DescentOptions, CostState {}

const STATE_RULES: Rules<CostState> = {
  costHistory: ["a list of numbers", isNumbers],
  iteration: isWhole(0, LIMITS.iterations),
};

export const COST_RULES: Rules<CostOptions> = { ...PICTURE_RULES, ...RUN_RULES, ...STATE_RULES };

/** The cost at each step of a descent, above the least that it can be. */
export function costChart(subject: Subject, options: CostOptions = {}): Chart<CostState> {
  checkOptions(options, COST_RULES);
  const descent = chooseDescent(subject, options, { scale: "std", iterations: 50 });
  const { cost, ...run } = descent;
  const history = options.costHistory ?? cost.descend(run).costHistory;
  const palette = paletteOf(options);
  const lineStyle = { stroke: palette.data, strokeWidth: 2.2 };
  const floorStyle = { stroke: palette.muted, strokeWidth: 1.2, strokeDasharray: "5 4" };
  const sheet = makeSheet(options, {
    title: "Cost against iteration",
    subtitle: options.costHistory ? describeScale(cost) : describeDescent(descent),
    keys: [
      { text: "Descent", style: lineStyle },
      { text: `Minimum, ${figureText(cost.minimum, 5)}`, style: floorStyle },
    ],
  });
  const first = history[0] ?? cost.cost(run.theta);
  const rises = history[history.length - 1] > first;
  const last = options.iterations ?? history.length - 1;
  const panel = costPanel(sheet, last, [cost.minimum, rises ? first * 3 : first], options);
  const floor = panel.lines([panel.bounds[0].map((step) => [step, cost.minimum])], floorStyle);

  const layer = ({ costHistory = history, iteration = costHistory.length - 1 }: CostState) => {
    const now: Point = [iteration, costHistory[iteration]];
    return panel.layer(
      panel.lines([costCurve(costHistory)], lineStyle),
      now[1] > panel.bounds[1][1]
        ? exitMark(nearestWithin(panel.bounds, now), palette)
        : panel.dots([now], { r: 4.5, fill: palette.accent, stroke: palette.paper }),
    );
  };
  return makeChart<CostState>(sheet, [panel.axes, panel.layer(floor)], {
    state: options,
    rules: STATE_RULES,
    layer,
  });
}

export function costPanel(
  sheet: Sheet,
  lastStep: number,
  costs: readonly number[],
  options: PictureOptions,
): Panel {
  const steps = wholeAxis("Iteration", extent([0, Math.max(lastStep, 1)], 0.015));
  return new Panel(sheet, steps, linearAxis("Cost J(θ)", extent(costs, 0.06)), options);
}

/** The cost of a descent is convex in the step, so nothing hides between the steps that are kept. */
export function costCurve(history: ArrayLike<number>): Point[] {
  return keptSteps(history.length - 1).map((step) => [step, history[step]]);
}
