import * as v from "valibot";
import { absorbedKeys } from "../../accumulate/levels/level-sums.ts";
import { integers, keysOf, labelsOf, labelsSchema } from "../../accumulate/levels/saved.ts";
import { LeastsqError } from "../../core/error.ts";
import type { Sparse } from "../../core/extended.ts";
import { sum } from "../../core/numbers.ts";
import { quote, quoteList } from "../../core/text.ts";
import { KeyIndex, type KeyPart } from "../../data/keys.ts";
import type { Design } from "../../design/design.ts";
import type { Rows } from "../../design/load-batch.ts";
import type { Absorbed } from "./absorb.ts";
import { linkEffects } from "./connections.ts";

/** The estimated effect of every level, in the response's units. Plain data, which can go to another thread. */
export interface FixedEffects {
  /** What the features' shifts add to every level of the first effect. Kept apart, it costs predictions no digits. */
  readonly constant: number;
  /** A level that had only singletons has NaN. */
  readonly effects: readonly { readonly keys: KeyPart; readonly values: Float64Array }[];
  /** The pairs of effects that have several connected sets, with each level's set. */
  readonly disconnected: readonly {
    readonly effects: readonly [number, number];
    readonly sets: readonly [Int32Array, Int32Array];
  }[];
  /** As in `JointDependence`. */
  readonly slack?: readonly ArrayLike<number>[];
}

/**
 * `residual` is (y − Xβ) / `unit` as a combination of features, with its share of the constant. As in fixest's `fixef`,
 * the first effect takes the constant, and each other effect is 0 at its level in the first row of each connected set.
 */
export function fixedEffects(
  { solved, connections, moments, slack }: Absorbed,
  residual: Sparse,
  unit: number,
): FixedEffects {
  const width = moments.gram.width - 1;
  const effects = solved.map(({ keys, weights, values: byFeature }) => {
    const shares = new Float64Array(byFeature ? width : 0).map(
      (_, at) => unit * (residual.get(at + 1)?.[0] ?? 0),
    );
    return { keys, values: combineEffects(weights, byFeature ?? shares, shares) };
  });
  for (const { effect, partner, connection } of linkEffects(connections).toReversed()) {
    const side = connection.effects.indexOf(effect);
    const shifts = Float64Array.from(connection.references[side], (level) => effects[effect].values[level]);
    shift(effects[effect].values, connection.sets?.[side], shifts, -1);
    shift(effects[partner].values, connection.sets?.[1 - side], shifts, 1);
  }
  return {
    constant: unit * (residual.get(0)?.[0] ?? 0),
    effects,
    disconnected: connections.flatMap(({ effects, sets }) => (sets ? [{ effects, sets }] : [])),
    slack,
  };
}

/** Each level's effects on the features times their shares, or NaN for a level without weight. */
function combineEffects(weights: Float64Array, byFeature: Float64Array, shares: Float64Array): Float64Array {
  const values = new Float64Array(weights.length);
  for (let level = 0, at = 0; level < values.length; level++) {
    let total = weights[level] > 0 ? 0 : Number.NaN;
    for (let feature = 0; feature < shares.length; feature++) total += shares[feature] * byFeature[at++];
    values[level] = total;
  }
  return values;
}

function shift(values: Float64Array, sets: Int32Array | undefined, shifts: Float64Array, sign: number): void {
  for (let level = 0; level < values.length; level++)
    values[level] += sign * shifts[sets ? Math.max(0, sets[level]) : 0];
}

export interface LevelEffect {
  /** A label for each column of the effect. */
  readonly labels: readonly string[];
  readonly estimate: number;
  /** From 1. Two levels of an effect can be compared only if they are in one set. */
  readonly set: number;
}

/** The levels of one effect that have an estimate, in order of first appearance. */
export function* levelEffects(
  { constant, effects, disconnected }: FixedEffects,
  effect: number,
): Generator<LevelEffect> {
  const { keys, values } = effects[effect];
  const index = KeyIndex.from(keys);
  const partitions = disconnected.flatMap((pair) =>
    pair.sets.filter((_, side) => pair.effects[side] === effect),
  );
  const numbers = new Map<string, number>();
  for (let level = 0; level < values.length; level++) {
    if (Number.isNaN(values[level])) continue;
    const name = partitions.map((sets) => sets[level]).join();
    const set = partitions.length === 1 ? partitions[0][level] + 1 : (numbers.get(name) ?? numbers.size + 1);
    numbers.set(name, set);
    yield { labels: index.labels(level), estimate: values[level] + (effect === 0 ? constant : 0), set };
  }
}

/** Gives the sum of each new row's effects, without `constant`. Make it once: it indexes the levels. */
export function effectSums(
  design: Design,
  { effects, disconnected, slack }: FixedEffects,
): (rows: Rows) => Float64Array {
  const indices = effects.map(({ keys }) => KeyIndex.from(keys));
  return (rows) => {
    const parts = absorbedKeys(design, rows);
    const codes = indices.map((index, effect) => index.find(parts[effect]));
    const labelAt = (effect: number, row: number) => {
      const own = new KeyIndex(parts[effect].length);
      return own.labels(own.add(parts[effect])[row]).join("^");
    };
    const totals = new Float64Array(rows.count);
    for (let row = 0; row < totals.length; row++) {
      for (let effect = 0; effect < effects.length; effect++) {
        const level = codes[effect][row];
        totals[row] += level < 0 ? Number.NaN : effects[effect].values[level];
        if (!Number.isNaN(totals[row])) continue;
        const label = labelAt(effect, row);
        const fault =
          level < 0 ? "was not in the fitted data" : "had only singleton rows, which the fit dropped";
        throw new LeastsqError(
          "UNKNOWN_LEVEL",
          `The level ${quote(label)} ${fault}, so its effect is unknown.`,
          {
            place: { ...rows.locate(row), column: design.absorbed[effect].label },
            value: label,
            remedy: "Leave the row out, or refit on data that has two rows or more of this level.",
          },
        );
      }
      for (const { effects: pair, sets } of disconnected) {
        if (sets[0][codes[pair[0]][row]] === sets[1][codes[pair[1]][row]]) continue;
        const [first, second] = pair.map(
          (at) => `${quote(labelAt(at, row))} of ${quote(design.absorbed[at].label)}`,
        );
        const problem = `No chain of fitted rows connects the level ${first} with the level ${second}, so the sum of their effects is unknown.`;
        throw new LeastsqError("UNKNOWN_LEVEL", problem, {
          place: rows.locate(row),
          value: pair.map((effect) => labelAt(effect, row)),
          remedy: "Leave the row out, or refit on data that connects these levels.",
        });
      }
      if (slack && Math.abs(sum(slack.map((own, effect) => own[codes[effect][row]]))) > 1e-10) {
        const labels = effects.map((_, effect) => labelAt(effect, row));
        const problem = `The absorbed effects depend on one another in the fitted rows, as age, year and cohort do. The levels ${quoteList(labels)} break that dependence, so the sum of their effects is unknown.`;
        throw new LeastsqError("UNKNOWN_LEVEL", problem, {
          place: rows.locate(row),
          value: labels,
          remedy: "Check the row, or refit without one of the effects.",
        });
      }
    }
    return totals;
  };
}

export function fixedEffectsSchema() {
  const finite = v.pipe(v.number(), v.finite());
  const effect = v.pipe(v.number(), v.integer(), v.minValue(0));
  return v.object({
    constant: finite,
    effects: v.array(v.object({ labels: labelsSchema(), values: v.array(v.nullable(finite)) })),
    disconnected: v.array(
      v.object({ effects: v.tuple([effect, effect]), sets: v.tuple([integers(-1), integers(-1)]) }),
    ),
    slack: v.optional(v.array(v.array(finite))),
  });
}

export type SavedFixedEffects = v.InferOutput<ReturnType<typeof fixedEffectsSchema>>;

export function saveFixedEffects({
  constant,
  effects,
  disconnected,
  slack,
}: FixedEffects): SavedFixedEffects {
  return {
    constant,
    effects: effects.map(({ keys, values }) => ({
      labels: labelsOf(keys),
      values: Array.from(values, (value) => (Number.isNaN(value) ? null : value)),
    })),
    disconnected: disconnected.map(({ effects, sets }) => ({
      effects: [...effects],
      sets: [[...sets[0]], [...sets[1]]],
    })),
    ...(slack && { slack: slack.map((own) => Array.from(own)) }),
  };
}

/** Returns nothing if the saved parts do not fit the design or one another. */
export function loadFixedEffects(
  design: Design,
  { constant, effects, disconnected, slack }: SavedFixedEffects,
): FixedEffects | undefined {
  const parts = effects.map(({ labels }, effect) => keysOf(labels, design.absorbed[effect]?.inputs.length));
  const sound =
    effects.length === design.absorbed.length &&
    effects.every(({ labels, values }, effect) => parts[effect] && values.length === labels[0].length) &&
    effects.every(({ values }, effect) => !slack || slack[effect]?.length === values.length) &&
    (slack ?? effects).length === effects.length &&
    disconnected.every((pair) =>
      pair.sets.every(({ length }, side) => length === effects[pair.effects[side]]?.values.length),
    );
  if (!sound) return undefined;
  return {
    constant,
    effects: effects.map(({ values }, effect) => ({
      keys: parts[effect] as KeyPart,
      values: Float64Array.from(values, (value) => value ?? Number.NaN),
    })),
    disconnected: disconnected.map(({ effects, sets }) => ({
      effects,
      sets: [Int32Array.from(sets[0]), Int32Array.from(sets[1])],
    })),
    slack,
  };
}
