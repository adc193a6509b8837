import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { countOf } from "../core/text.ts";
import type { ReadOptions } from "../data/read-options.ts";

/** The names to use in a format that stores its own: those, unless the `names` option replaces them. */
export function chooseNames(
  stored: readonly string[],
  { names }: ReadOptions,
  file: string,
): readonly string[] {
  if (!names || names.length === stored.length) return names ?? stored;
  const problem = `There are ${countOf(names.length, "name")} for ${countOf(stored.length, "column")}.`;
  throw new LeastsqError("BAD_SHAPE", problem, {
    remedy: advice`Give ${option("names")} one name for each column.`,
    place: { file },
  });
}
