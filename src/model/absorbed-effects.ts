import { LeastsqError } from "../core/error.ts";
import { levelEffects } from "../estimate/absorb/fixed-effects.ts";
import type { Fitted } from "../inference/fitted.ts";

/** The estimated effect of one level. */
export interface FixedEffect {
  /** The absorbed effect, as the formula names it. */
  readonly term: string;
  /** For an effect of several columns, their values joined by "^". */
  readonly level: string;
  readonly estimate: number;
  /** From 1. Two levels of an effect can be compared only if they are in one connected set. */
  readonly set: number;
}

/** Each effect's levels, in the order in which the rows first had them. */
export function* listFixedEffects({ design, absorption }: Fitted): Generator<FixedEffect> {
  if (!absorption) {
    throw new LeastsqError("UNSUPPORTED", "The model has no absorbed effects.", {
      remedy: 'Write them after a bar, as in "y ~ x | firm + year".',
    });
  }
  for (const [effect, { label: term }] of design.absorbed.entries()) {
    for (const { labels, estimate, set } of levelEffects(absorption.effects, effect)) {
      yield { term, level: labels.join("^"), estimate, set };
    }
  }
}
