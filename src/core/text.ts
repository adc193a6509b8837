import { distance } from "fastest-levenshtein";

/** Text that is safe on a terminal: control and direction-changing characters become visible escapes. */
export function printable(text: string): string {
  return text.replace(
    // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it is for
    /[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A user's value, quoted and shortened for a message. */
export function quote(value: unknown): string {
  if (typeof value !== "string") return Array.isArray(value) ? "an array" : describeValue(value);
  return `"${printable(value.length > 60 ? cutText(value, 60) : value)}"`;
}

/** The first `length` units of a text and an ellipsis, without half of a surrogate pair. */
export function cutText(text: string, length: number): string {
  return `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}

function describeValue(value: unknown): string {
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** The first few of a list of names, quoted. */
export function quoteList(names: readonly string[], most = 12): string {
  const rest = names.length > most ? ` and ${formatCount(names.length - most)} more` : "";
  return names.slice(0, most).map(quote).join(", ") + rest;
}

/** The remedy for a name that is not among `known`: the nearest one if it is near, else the list. */
export function suggest(name: string, known: readonly string[]): string {
  const wanted = name.slice(0, 200).toLowerCase();
  let nearest: string | undefined;
  let least = Math.max(1, Math.round(wanted.length / 2.5)) + 1;
  for (const candidate of known) {
    const edits = distance(wanted, candidate.slice(0, 200).toLowerCase());
    if (edits < least && edits < wanted.length) [nearest, least] = [candidate, edits];
  }
  return nearest === undefined ? `Choose from ${quoteList(known)}.` : `Did you mean ${quote(nearest)}?`;
}

/** 1234567 as "1,234,567". Intl would cost more start-up time than a small fit. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 row", "2 rows". */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A number for people: significant digits, never a small value shown as 0, "NA" where there is none.
 *
 * @example
 * formatNumber(0.00000123456, 3); // "1.23e-6"
 */
export function formatNumber(value: number | null | undefined, digits = 6): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "NA";
  const size = Math.abs(value);
  if (size === 0 || size === Infinity) return String(value);
  if (size < 1e-4 || size >= 1e12) return Number(value.toPrecision(digits)).toExponential();
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}
