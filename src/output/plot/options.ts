import { isFlag, isList, isOneOf, isText, isWhole, type Rule, type Rules } from "../../core/options.ts";

/** What every picture takes. */
export interface PictureOptions {
  /** "" leaves it out, as it does the other texts. */
  readonly title?: string;
  readonly subtitle?: string;
  readonly xLabel?: string;
  readonly yLabel?: string;
  /** In pixels; 640 unless given. */
  readonly width?: number;
  readonly height?: number;
  readonly theme?: "light" | "dark";
  /** Leaves out the background. */
  readonly transparent?: boolean;
}

export const PICTURE_RULES: Rules<PictureOptions> = {
  title: isText,
  subtitle: isText,
  xLabel: isText,
  yLabel: isText,
  width: isWhole(240, 4000),
  height: isWhole(200, 4000),
  theme: isOneOf("light", "dark"),
  transparent: isFlag,
};

export type Range = readonly [from: number, to: number];

export const isRange: Rule = [
  "two finite numbers, the smaller first",
  (value) => isNumbers(value) && value.length === 2 && value[0] < value[1] && value[1] - value[0] < Infinity,
];

/** A list of numbers, which may be infinite or NaN: a diverged descent is still drawn. */
export function isNumbers(value: unknown): value is readonly number[] {
  return isList(value) && Array.prototype.every.call(value, (item) => typeof item === "number");
}
