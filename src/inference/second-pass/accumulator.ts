/**
 * One thing that the second pass adds up. Its `order` goes to whichever thread has a batch, where the function that
 * task.ts lists under its kind makes a part. The parts come back to `add`, in the order of the rows.
 */
export interface Accumulator<Total, Part = never> {
  readonly order: { readonly kind: string };
  /** `rowsBefore` counts the rows of earlier batches, used or not. A returned promise is awaited. */
  add(part: Part, rowsBefore: number): unknown;
  /** Gives `undefined` if it must see the rows once more. */
  finish(): Total | undefined;
}
