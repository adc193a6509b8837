import { formatCount, formatNumber } from "../../core/text.ts";

/** A number in a sentence, with its digits grouped. */
export function spoken(value: number, digits = 3): string {
  return formatNumber(value, digits).replace(/\d+/, (whole) => formatCount(Number(whole)));
}

/** "a, b and c". A long list is cut short. */
export function listed(names: readonly string[]): string {
  const shown = names.length > 8 ? [...names.slice(0, 7), `${formatCount(names.length - 7)} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown[0];
}

/** The sentences that apply. */
export function present<Sentence>(sentences: readonly (Sentence | false | undefined)[]): Sentence[] {
  return sentences.filter((sentence): sentence is Sentence => Boolean(sentence));
}
