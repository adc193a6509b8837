import type { Framing } from "../accumulate/levels/layout.ts";
import type { LevelSums } from "../accumulate/levels/level-sums.ts";
import { labelsOf, loadLevelSums } from "../accumulate/levels/saved.ts";
import { LeastsqError } from "../core/error.ts";
import { add, type Extended } from "../core/extended.ts";
import { LIMITS } from "../core/limits.ts";
import { formatCount } from "../core/text.ts";
import { KeyIndex, type KeyPart } from "../data/keys.ts";
import type { Design } from "../design/design.ts";
import { tableChanged } from "./fingerprint.ts";

/** The most rows of one reply. Each is held until the effects are solved for. */
const MOST_COMBINATIONS = 20_000_000;

/** Level sums as they arrive, in the form that a saved summary has. */
export class LevelTotals {
  readonly #indexes: KeyIndex[];
  readonly #sums: number[][];
  readonly #combinations: { levels: number[][]; rows: number[]; weights?: number[]; lows?: number[] };

  constructor(
    readonly design: Design,
    readonly features: number,
  ) {
    const { absorbed, weights } = design;
    this.#indexes = absorbed.map(({ inputs, label }) => {
      const exceeded = () => tooMany(`more than ${formatCount(LIMITS.absorbedLevels)} levels`, label);
      return new KeyIndex(inputs.length, { most: LIMITS.absorbedLevels, exceeded });
    });
    this.#sums = absorbed.map(() => []);
    this.#combinations = {
      levels: absorbed.map(() => []),
      rows: [],
      ...(weights !== undefined && { weights: [], lows: [] }),
    };
  }

  codesOf(effect: number, keys: KeyPart): Int32Array {
    const codes = this.#indexes[effect].add(keys);
    const length = 2 * this.features * this.#indexes[effect].count;
    if (length > LIMITS.clusterCells / 2)
      throw tooMany("too many levels for a model of this size", this.design.absorbed[effect].label);
    while (this.#sums[effect].length < length) this.#sums[effect].push(0);
    return codes;
  }

  add(effect: number, level: number, feature: number, value: Extended): void {
    const sums = this.#sums[effect];
    const at = 2 * (level * this.features + feature);
    [sums[at], sums[at + 1]] = add([sums[at], sums[at + 1]], value);
  }

  list(codes: readonly number[], count: number, weight?: Extended): void {
    const { levels, rows, weights, lows } = this.#combinations;
    if (rows.push(count) > MOST_COMBINATIONS)
      throw tooMany(`more than ${formatCount(MOST_COMBINATIONS)} combinations of levels`);
    for (const [effect, code] of codes.entries()) levels[effect].push(code);
    if (!weight) return;
    weights?.push(weight[0]);
    lows?.push(weight[1]);
  }

  finish(basis: Framing): LevelSums {
    const effects = this.#indexes.map((index, effect) => ({
      labels: labelsOf(index.toPart()),
      sums: this.#sums[effect],
    }));
    const sums = loadLevelSums(this.design, { effects, combinations: this.#combinations }, basis);
    if (!sums) throw tableChanged();
    return sums;
  }
}

function tooMany(what: string, column?: string): LeastsqError {
  return new LeastsqError(
    "LIMIT",
    `The absorbed effects have ${what}, and the sums of each would have to come back.`,
    {
      place: { column },
      remedy: "Absorb coarser columns, or write an effect with few levels as a factor, before the |.",
    },
  );
}
