import { plainField } from "../data/fields.ts";
import type { Field } from "../data/source.ts";

/** All that a design is built from. It is what is saved, and what is sent to other threads. */
export interface DesignSpec {
  readonly formula: string;
  readonly fields: readonly Field[];
  /** A column, or arithmetic on columns. */
  readonly weights?: string;
  /** The column that says how many rows each row stands for. */
  readonly frequency?: string;
  /** The condition that a row must meet. */
  readonly subset?: string;
  /** Each is a column, or several joined by "^". */
  readonly clusters?: readonly string[];
  readonly by?: readonly string[];
  readonly time?: string;
  readonly panel?: string;
  /** What the formula takes from the fitted data, such as a mean or a spline's knots, by the call that needs it. */
  readonly constants?: Readonly<Record<string, readonly number[]>>;
}

/**
 * The fields that a design's own spec needs: those that it names, or all of them. All are kept if the formula has a
 * `.`, which would otherwise read differently, and if they are known only by position, so that a later table can be
 * seen to have the same ones.
 */
export function fieldsToKeep(fields: readonly Field[], named: ReadonlySet<Field>, usesDot: boolean): Field[] {
  const keepsAll = usesDot || fields.every(({ name }) => /^(x\d+|y)$/.test(name));
  return fields.filter((field) => keepsAll || named.has(field)).map(plainField);
}
