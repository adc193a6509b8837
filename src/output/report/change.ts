// A change in the response, in words. Where the response is a logarithm, a change d is a percentage: 100 (baseᵈ − 1).
import type { Expression } from "../../formula/expression.ts";
import { spellExpression } from "../../formula/spelling.ts";
import type { Figures } from "../../inference/effects.ts";
import { Model } from "../../model/model.ts";
import { spoken } from "./wording.ts";

const BASES: Partial<Record<string, number>> = { log: Math.E, log2: 2, log10: 10 };

/** What an expression is the logarithm of, and to which base. */
export function logarithmOf(expression: Expression | undefined): { name: string; base: number } | undefined {
  const base = expression?.kind === "call" && BASES[expression.name];
  if (!base) return undefined;
  const { argument } = expression;
  return { name: argument.kind === "column" ? argument.name : spellExpression(argument), base };
}

export function includesZero({ confLow, confHigh }: Figures): boolean {
  return confLow !== null && confHigh !== null && confLow <= 0 && confHigh >= 0;
}

export interface ChangeWriter {
  /** What changes: the response, or what it is the logarithm of. */
  readonly subject: string;
  /** Such as "3.1 lower (95% interval 2 to 4.2)", for `step` times the figures. */
  full(figures: Figures, step?: number): string;
  /** Without the interval. */
  short(figures: Figures, step?: number): string;
}

export function changeWriter(model: Model): ChangeWriter {
  const { design } = Model.fitted(model);
  const log = logarithmOf(design.atoms[design.response.atom].expression);
  const convert = (change: number) => (log ? 100 * Math.expm1(change * Math.log(log.base)) : change);
  const size = (change: number) => spoken(Math.abs(convert(change))) + (log ? "%" : "");
  const directed = (change: number) => `${size(change)} ${change < 0 ? "lower" : "higher"}`;
  const short: ChangeWriter["short"] = ({ estimate }, step = 1) =>
    estimate ? directed(estimate * step) : "unchanged";
  const full: ChangeWriter["full"] = (figures, step = 1) => {
    if (figures.confLow === null || figures.confHigh === null) return short(figures, step);
    const [low, high] = [figures.confLow * step, figures.confHigh * step];
    const ends = includesZero(figures)
      ? [low, high].map(directed)
      : (low > 0 ? [low, high] : [high, low]).map(size);
    return `${short(figures, step)} (${spoken(100 * model.level, 6)}% interval ${ends.join(" to ")})`;
  };
  return { subject: log?.name ?? model.response, full, short };
}
