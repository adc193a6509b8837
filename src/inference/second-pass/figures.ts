// Each row's residual and influence: all of them for a caller, or a sample of them for pictures.
import type { LabelColumn } from "../../data/source.ts";
import { spread } from "../../design/load-batch.ts";
import { type Fitted, hasInference } from "../fitted.ts";
import { type FitScale, mapFigures, type RowFigures, type RowSample, rowFigures } from "../row-figures.ts";
import { featureLoadings, type Projection } from "../row-math.ts";
import { axesAmong, drawSample, finishSample, joinParts, pick, type SamplePart } from "../sample.ts";
import type { Accumulator } from "./accumulator.ts";
import { type BatchView, type Residual, residualOf } from "./batch-view.ts";

/** How to find the figures of rows. */
export interface FigureSetup extends FitScale {
  readonly residual: Residual;
  /** Gives the leverages, where the fit has them. */
  readonly loadings?: Projection;
}

/** What keeps the rows of a least-squares fit from having leverages, if anything does. */
export function whyNoLeverage({ design }: Fitted): string | undefined {
  if (design.endogenous.length > 0) return "instruments";
  return design.absorbed.length > 1 ? "several absorbed effects" : undefined;
}

export function figureSetup(fitted: Fitted): FigureSetup {
  const { solution, sigma, dfResidual, moments } = fitted;
  const isLeastSquares = hasInference(fitted);
  const hasLeverage = isLeastSquares && !whyNoLeverage(fitted);
  return {
    residual: residualOf(fitted, isLeastSquares ? solution : fitted.estimate),
    loadings: hasLeverage ? featureLoadings(fitted, solution) : undefined,
    unit: fitted.columns.response.unit,
    sigma: isLeastSquares ? sigma : Number.NaN,
    rank: moments.n - dfResidual,
    dfResidual,
  };
}

function figuresOf(view: BatchView, setup: FigureSetup): RowFigures {
  const { arena, rows, design } = view;
  return view.once(setup, () =>
    rowFigures(
      arena.take(rows.atoms[design.response.atom], rows.count),
      view.residuals(setup.residual),
      view.weightedResiduals(setup.residual),
      setup.loadings && view.leverage(setup.loadings),
      setup,
    ),
  );
}

export function figuresAccumulator(
  setup: FigureSetup,
  onRows: (figures: RowFigures, firstRow: number) => unknown,
): Accumulator<true, RowFigures> {
  const order = { kind: "figures", setup };
  return { order, add: (figures, rowsBefore) => onRows(figures, rowsBefore + 1), finish: () => true };
}

export function figuresPart(view: BatchView, { setup }: { setup: FigureSetup }): RowFigures {
  return mapFigures(figuresOf(view, setup), (values) => spread(values, view.rows, view.batch.length));
}

interface SampleOrder {
  readonly kind: "sample";
  readonly setup: FigureSetup;
  /** The inputs whose values the sampled rows carry. */
  readonly inputs: readonly number[];
  readonly total: number;
}

export function sampleAccumulator(
  { design, moments }: Fitted,
  setup: FigureSetup,
  inputs: readonly number[],
): Accumulator<RowSample, SamplePart> {
  const order: SampleOrder = { kind: "sample", setup, inputs, total: moments.n };
  const names = inputs.map((input) => design.inputs[input].name);
  let sample: SamplePart;
  return {
    order,
    add(part, rowsBefore) {
      sample = sample ? joinParts(sample, part, rowsBefore) : part;
    },
    finish: () => finishSample(sample, names, design.frequency !== undefined),
  };
}

export function samplePart(view: BatchView, { setup, inputs, total }: SampleOrder): SamplePart {
  const { rows, batch, design, frequencies } = view;
  const figures = figuresOf(view, setup);
  const positionOf = (row: number) => rows.kept?.[row] ?? row;
  const columns = inputs.map((input): LabelColumn | Float64Array => batch.columns[input]);
  // A key comes as numbers in one batch and as labels in another, so it is always kept as text.
  const isKey = (index: number) => design.inputs[inputs[index]].as === "key";
  const read = (picks: number[]) => {
    const positions = picks.map(positionOf);
    return {
      row: Float64Array.from(positions, (position) => position + 1),
      columns: columns.map((column, index) => {
        if ("codes" in column) return positions.map((at) => column.labels[column.codes[at]] ?? "");
        return isKey(index) ? positions.map((at) => String(column[at])) : pick(column, positions);
      }),
    };
  };
  const axes = axesAmong(columns.filter((_, index) => !isKey(index))).map((column) =>
    rows.kept ? pick(column, [...rows.kept]) : column,
  );
  return drawSample(figures, axes, read, batch.index, total, frequencies);
}
