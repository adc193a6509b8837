// The figures that a formula takes from whole columns. As in R, they are of every row that has the value: also those
// that the subset leaves out, or that lack another column. With frequencies they are those of the expanded rows.
import { LeastsqError } from "../core/error.ts";
import { printable } from "../core/text.ts";
import type { Batch, Task } from "../data/source.ts";
import type { Evaluator } from "../formula/evaluate.ts";
import { columnsOf, type Expression } from "../formula/expression.ts";
import { spellExpression } from "../formula/spelling.ts";
import type { Statistic } from "../formula/terms.ts";
import type { AnySource, Plan } from "../run/pass.ts";
import type { Design } from "./design.ts";
import { checkFrequencies, undefinedAt } from "./faults.ts";
import { evaluatorOf, type Input, Inputs } from "./inputs.ts";
import { QuantileSearch } from "./quantiles.ts";
import { conditionOf } from "./roles.ts";
import { type Sifted, sift, type Window } from "./sift.ts";
import { addSpreads, type Spread, spreadOf } from "./spread.ts";
import { selectRows } from "./subset.ts";

/** The values that all the searches for quantiles may hold at once: 32 MB. */
const HELD_VALUES = 2 ** 22;
const BATCH_ROWS = 32_768;

export interface StatisticsInput {
  readonly inputs: readonly Input[];
  readonly subset?: Expression;
  readonly frequency?: Expression;
  /** For each value, the windows of each search for its quantiles. */
  readonly values: readonly {
    readonly argument: Expression;
    /** Its mean or deviation is wanted. */
    readonly centred: boolean;
    readonly searches: readonly (readonly Window[])[];
  }[];
}

type Found = readonly { readonly spread: Spread; readonly sifted: readonly Sifted[] }[];

export function statisticsTask(input: StatisticsInput): Task<Found> {
  const { inputs, subset, frequency } = input;
  return {
    portable: { name: "statistics", input },
    run(batch) {
      const evaluator = evaluatorOf(inputs, batch.length, (at) => batch.columns[at]);
      const picks = subset && selectRows(subset, inputs, batch).picks;
      const counts = frequency && countsOf(evaluator.numbers(frequency), batch, picks);
      return input.values.map(({ argument, centred, searches }) => {
        const values = evaluator.numbers(argument);
        const spread = spreadOf(values, counts, centred);
        if (spread.skipped > 0) checkDefined(argument, evaluator, batch, picks);
        return { spread, sifted: searches.map((windows) => sift(values, windows, counts)) };
      });
    },
  };
}

/** A row without a sound frequency counts for nothing. It is an error unless the subset leaves it out. */
function countsOf(counts: Float64Array, batch: Batch, picks?: Int32Array): Float64Array {
  if (!picks) checkFrequencies(counts, undefined, (row) => batch.locate(row));
  return counts.map((count) => (count > 0 && Number.isSafeInteger(count) ? count : 0));
}

function checkDefined(argument: Expression, evaluator: Evaluator, batch: Batch, picks?: Int32Array): void {
  const values = evaluator.numbers(argument);
  const missing = evaluator.missing(argument);
  for (let at = 0; at < (picks ?? values).length; at++) {
    const row = picks ? picks[at] : at;
    if (Number.isFinite(values[row]) || missing[row]) continue;
    throw undefinedAt(spellExpression(argument), argument, evaluator, row, batch.locate(row));
  }
}

/** All that is wanted of one value, and what has been found of it. */
interface Inquiry {
  readonly argument: Expression;
  readonly wanted: Statistic[];
  readonly searches: Map<Statistic, QuantileSearch>;
  spread?: Spread;
}

/** Finds what a design wants: in one pass, and one more for the quantiles of a column too long to hold. */
export function* planStatistics(design: Design, source: AnySource): Plan<Record<string, number[]>> {
  const own = wantedBySubset(design);
  const [statistics, subset] = own.length > 0 ? [own] : [design.wanted, design.subset];
  const searchCount = statistics.filter(({ figure }) => typeof figure !== "string").length;
  const limits = { capacity: HELD_VALUES / searchCount, rows: source.estimatedRows };
  const inquiries = new Map<string, Inquiry>();
  for (const statistic of statistics) {
    const { argument, figure } = statistic;
    const name = spellExpression(argument);
    const inquiry: Inquiry = inquiries.get(name) ?? { argument, wanted: [], searches: new Map() };
    inquiries.set(name, inquiry);
    inquiry.wanted.push(statistic);
    if (typeof figure !== "string") inquiry.searches.set(statistic, new QuantileSearch(figure, limits));
  }
  const unfinished = ({ searches }: Inquiry) => [...searches.values()].filter(({ done }) => !done);
  for (let open = [...inquiries.values()], first = true; open.length > 0; first = false) {
    const searches = open.map(unfinished);
    const values = open.map(({ argument, wanted }, at) => ({
      argument,
      centred: first && wanted.some(({ figure }) => figure === "mean" || figure === "sd"),
      searches: searches[at].map(({ windows }) => windows),
    }));
    yield {
      ...readingOf(design, source, values, subset),
      take(found: Found) {
        for (const [at, { spread, sifted }] of found.entries()) {
          const earlier = open[at].spread;
          if (first) open[at].spread = earlier ? addSpreads(earlier, spread) : spread;
          for (const [index, search] of searches[at].entries()) search.add(sifted[index]);
        }
      },
    };
    for (const search of searches.flat()) search.endPass();
    open = open.filter((inquiry) => unfinished(inquiry).length > 0);
  }
  const answers = [...inquiries.values()].flatMap((inquiry) =>
    inquiry.wanted.map(
      (statistic) =>
        [
          statistic.name,
          answerStatistic(statistic, inquiry.spread, inquiry.searches.get(statistic)?.quantiles()),
        ] as const,
    ),
  );
  return Object.fromEntries(answers);
}

/** The subset's own statistics are found first, since until then no row is known to be left out. */
function wantedBySubset({ spec }: Design): Statistic[] {
  const inputs = new Inputs(spec.fields, [], spec.constants);
  if (spec.subset !== undefined) conditionOf(inputs, spec.subset);
  return [...inputs.wanted.values()];
}

/** A pass that reads only the columns that these values need. */
function readingOf(
  design: Design,
  source: AnySource,
  values: StatisticsInput["values"],
  subset?: Expression,
) {
  const inputs = new Inputs(source.fields);
  const frequency = design.frequency === undefined ? undefined : design.atoms[design.frequency].expression;
  for (const read of [...values.map(({ argument }) => argument), frequency, subset])
    if (read) inputs.addAll(read);
  return {
    source,
    request: {
      columns: inputs.request(source.fields),
      batchRows: BATCH_ROWS,
      again: true,
      tolerant: subset !== undefined,
    },
    task: statisticsTask({ inputs: inputs.list, subset, frequency, values }),
  };
}

export function answerStatistic(
  statistic: Statistic,
  spread?: Omit<Spread, "skipped">,
  quantiles: number[] = [],
): number[] {
  const { name, figure, argument } = statistic;
  const place = { column: columnsOf(argument)[0] };
  if (!spread || spread.count < (figure === "sd" ? 2 : 1)) {
    throw new LeastsqError("TOO_FEW_ROWS", `There are too few values to find ${printable(name)}.`, {
      place,
      remedy: "Check that the column is filled in, or leave this term out.",
    });
  }
  const figures = {
    mean: [spread.origin + spread.offset],
    sd: [spread.root / Math.sqrt(spread.count - 1)],
    range: [spread.min + 0, spread.max + 0],
  };
  const values = typeof figure === "string" ? figures[figure] : quantiles;
  if (values.every(Number.isFinite)) return values;
  throw new LeastsqError("BAD_VALUE", `${printable(name)} cannot be found.`, {
    place,
    remedy: "Use smaller units, and check that the data does not change while it is read.",
  });
}
