// A model's errors on a table's rows. The predictions are made in the engine, and a few sums come back.
import { range } from "../core/numbers.ts";
import type { Column } from "../data/source.ts";
import { Design } from "../design/design.ts";
import { Subset } from "../design/subset.ts";
import type { FixedEffects } from "../estimate/absorb/fixed-effects.ts";
import { onRows } from "../estimate/problem.ts";
import type { Fitted } from "../inference/fitted.ts";
import { Model } from "../model/model.ts";
import { type Score, type ScoreOptions, scoreOf } from "../model/score.ts";
import { flush } from "./columns.ts";
import { withLags } from "./lags.ts";
import { joinLists } from "./level-lists.ts";
import { queryStrata } from "./levels.ts";
import { RowFeatures } from "./row-features.ts";
import { Scan } from "./scan.ts";
import { anyOf, joinSql, only, type Sql, sql } from "./statement.ts";
import { isFaulty, omittedCounts, undefinedThere } from "./survey.ts";
import { designFields, type OpenTable } from "./table.ts";

/** If the squares about the fit's mean are this many times those about the rows' own, the latter are summed anew. */
const MOST_CANCELLED = 256;

export async function scoreTable(given: OpenTable, model: Model, { subset }: ScoreOptions): Promise<Score> {
  const fitted = Model.fitted(model);
  const predictor = Model.predictor(model);
  const design = withSubset(given, fitted.design, subset);
  const { table } = await withLags(given, design);
  const { dialect } = table;
  const fields = designFields(table);
  const inputs = predictor.inputsIn(fields);
  const counts = design.frequency === undefined ? [] : design.atoms[design.frequency].inputs;
  const isCounted = counts.every((input) => fields.some(({ name }) => name === design.inputs[input].name));
  const known = [...design.atoms[design.response.atom].inputs, ...(isCounted ? counts : [])];
  const scan = new Scan(table, design, {
    wanted: [...predictor.inputsIn([]), ...known],
    optional: [...inputs, ...(design.subset ? design.inputsOf(design.subset) : [])],
    cleansLevels: true,
  });
  const features = new RowFeatures(scan, fitted.moments, (await queryStrata(scan)).spellings);
  const { rows, error, faults } = errorsOf(scan, features, fitted);

  const usable = scan.usable();
  const isBad = anyOf([isFaulty(scan), sql`${usable} AND ${anyOf(faults)}`]);
  const total = (value: Sql | string) =>
    dialect.send(sql`sum(${only(usable, sql`${scan.frequency ?? dialect.number(1)} * ${value}`)})`);
  const response = features.monomials[design.response.monomial] as Sql;
  const sums = [
    "1",
    sql`${error} * ${error}`,
    sql`abs(${error})`,
    response,
    sql`${response} * ${response}`,
  ].map(total);
  const omitted = omittedCounts(scan);
  const [bad, ...cells] = await rows.total([sql`count(${only(isBad, "1")})`, ...sums, ...omitted.outputs]);
  if (Number(bad) > 0) {
    // One such row is fetched, for the same error as a file would give.
    const row = (await scan.fetchRow(rows, isBad)) as Column[];
    const batch = {
      index: 0,
      length: 1,
      columns: [...inputs, ...known].map((input) => row[input]),
      locate: () => ({}),
    };
    predictor.predict(batch, inputs);
    predictor.observe(batch, inputs, known);
    throw undefinedThere(scan);
  }
  const [n, squares, absolute, first, second] = cells
    .slice(0, sums.length)
    .map((cell) => dialect.receive(cell) || 0);
  const { unit } = fitted.columns.response;
  const { shift, scale } = fitted.moments.frame;
  const { atom } = design.response;
  let spread = (second - (first * first) / n) * scale[atom] ** 2;
  if (MOST_CANCELLED * spread < second * scale[atom] ** 2) {
    const distance = flush(
      dialect,
      sql`${scan.atoms()[atom]} - ${dialect.number(shift[atom] + (scale[atom] * first) / n)}`,
    );
    const [sum, own] = (await rows.total([distance, sql`${distance} * ${distance}`].map(total))).map(
      dialect.receive,
    );
    spread = own - (sum * sum) / n;
  }
  const dropped = omitted.read(cells.slice(sums.length), 0).incomplete;
  return scoreOf({ n, dropped, squares: squares * unit * unit, absolute: absolute * unit, spread });
}

/** The fit's design with another subset. The inputs that a prediction needs keep their places. */
function withSubset(table: OpenTable, { spec }: Design, subset?: string): Design {
  const fields = designFields(table);
  const named =
    subset === undefined ? [] : new Subset(subset, fields).request(fields).map(({ field }) => fields[field]);
  const added = [...new Set(named)].filter(({ name }) => !spec.fields.some((field) => field.name === name));
  return new Design({
    ...spec,
    subset,
    fields: [...spec.fields, ...added.map((field) => ({ ...field, incidental: true }))],
  });
}

/** Each row's error in the response's `unit`, and the conditions on which it has no prediction. */
function errorsOf(scan: Scan, features: RowFeatures, fitted: Fitted) {
  const { dialect, design } = scan;
  const { absorption, estimate, columns, moments } = fitted;
  const checks = fitted.dependencies.filter(({ column }) =>
    columns.predictors[column].atoms.every((atom) => scan.reads(design.atoms[atom].inputs)),
  );
  const residual = onRows(fitted, estimate.residual);
  const combinations = [
    {
      vector: range(moments.gram.width).map((feature) => residual.get(feature)?.[0] ?? 0),
      effects: absorption?.effects,
      unit: columns.response.unit,
    },
    ...checks.map((check) => ({ ...check, unit: 1 })),
  ];
  const disconnected = absorption?.effects.disconnected ?? [];
  const lists = (absorption?.effects.effects ?? []).map(({ keys, values }, effect) => ({
    effect,
    keys,
    levels: range(values.length).filter((level) => !Number.isNaN(values[level])),
    values: [
      ...combinations.map(
        ({ effects, unit }) =>
          (level: number) =>
            (effects as FixedEffects).effects[effect].values[level] / unit,
      ),
      ...disconnected.map((pair) => (level: number) => pair.sets[pair.effects.indexOf(effect)]?.[level] ?? 0),
    ],
  }));
  const { rows, values } = joinLists(scan, scan.rows, lists);
  const [error, ...breaches] = combinations.map(({ vector }, at) =>
    flush(dialect, joinSql([features.combine(vector), ...values.map((own) => own[at])], " - ")),
  );
  const faults = [
    sql`NOT coalesce(abs(${error}) < ${dialect.number(Infinity)}, false)`,
    ...features.strata.flatMap((stratum) => (stratum ? [sql`${stratum} IS NULL`] : [])),
    ...breaches.map((breach) => sql`abs(${breach}) > 1`),
    ...disconnected.map(
      ({ effects: [a, b] }, pair) =>
        sql`${values[a][combinations.length + pair]} <> ${values[b][combinations.length + pair]}`,
    ),
  ];
  return { rows, error, faults };
}
