// Tells, without parsing it, that a block of JSON Lines adds nothing to what is known of the columns.
import { type FormKey, type LineForm, lineForm } from "../../wasm/line-form.ts";
import { withScanner } from "../../wasm/scanner.ts";
import type { Block } from "./blocks.ts";
import { decodeText, fitsForm } from "./parse.ts";

/** Past this, engines may refuse to compile a pattern that lists the keys. */
const MOST_PATTERN_KEYS = 500;

/** News is a new key, or a new value of one whose format is open. A false alarm only costs time. */
export interface Known {
  /** Lines of this form have none. */
  readonly form: LineForm;
  /** For other lines, such as those whose keys are in another order. */
  readonly news?: RegExp;
}

export interface Search extends Pick<Block, "bytes" | "firstLine"> {
  readonly file: string;
  readonly known?: Known;
}

export function knownOf(keys: readonly FormKey[]): Known {
  return { form: lineForm(keys), news: keys.length <= MOST_PATTERN_KEYS ? newsPattern(keys) : undefined };
}

/** The block's text, if it may have news. */
export async function searchBlock({ file, bytes, firstLine, known }: Search) {
  if (known && (await withScanner(async (scanner) => fitsForm(scanner, bytes, known.form)))) return undefined;
  const text = decodeText(bytes, file, firstLine);
  return known?.news?.test(text) === false ? undefined : { text, firstLine };
}

function newsPattern(keys: readonly FormKey[]): RegExp {
  const known = keys.map(
    ({ key, word }) =>
      stringPattern(key).slice(1) +
      (word === undefined ? "" : String.raw`\s*:\s*(?:null|""|${stringPattern(word)})`),
  );
  return new RegExp(String.raw`[{,]\s*"(?!${known.join("|") || "$"})[^"\\]*(?:\\.[^"\\]*)*"\s*:`);
}

/** A pattern that matches a string as JSON writes it, with its quotes. */
function stringPattern(text: string): string {
  return JSON.stringify(text).replace(/[$(-+.?[-^{-}]/g, "\\$&");
}
