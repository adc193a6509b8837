const NUMBER = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2},\d{3}$/;

/**
 * A typed number, or NaN. A point or a comma marks the decimals, whatever the browser's language. "1,650" is NaN,
 * since it could be either 1.65 or 1650.
 */
export function readNumber(typed: string): number {
  const text = typed.trim().replaceAll("−", "-");
  const value = NUMBER.test(text) && !GROUPED.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Why `readNumber` gave NaN. */
export function whyNoNumber(typed: string): string {
  const text = typed.trim();
  return GROUPED.test(text)
    ? `${text} can be read in two ways. Write ${text.replace(",", "")} or ${text.replace(",", ".")}.`
    : "Write a number, with no mark between the thousands.";
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}
