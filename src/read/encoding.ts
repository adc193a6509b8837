import { advice, option } from "../core/advice.ts";
import { LeastsqError, type Place } from "../core/error.ts";
import { quote } from "../core/text.ts";

const REMEDY = /* @__PURE__ */ advice`Name its encoding, as in ${option("encoding", "windows-1252")}, or save it as UTF-8.`;

/** The detector's names for the encodings that are recognised unasked, and the standard name of each. */
const RECOGNISED = new Map([
  ["UTF-8", "utf-8"],
  ["UTF-16LE", "utf-16le"],
  ["UTF-16BE", "utf-16be"],
  ["GB18030", "gb18030"],
  ["ISO-8859-1", "windows-1252"],
  ["windows-1252", "windows-1252"],
]);

/**
 * The standard name of the encoding that `label` names, or else of the one that the bytes suggest.
 * Undefined for ASCII, which could yet prove to be any of several.
 */
export async function chooseEncoding(head: Uint8Array, label?: string): Promise<string | undefined> {
  if (label !== undefined) return standardName(label);
  // UTF-16 without a byte order mark can be valid UTF-8, but is full of zeros.
  const hasZero = head.includes(0);
  const text = hasZero ? undefined : asUtf8(head, { stream: true });
  if (text !== undefined) return text.length === head.length ? undefined : "utf-8";
  const sample = hasZero ? head : foreignWords(head);
  const matches = sample ? (await import("chardet")).analyse(sample) : [];
  return matches.map(({ name }) => RECOGNISED.get(name)).find(Boolean) ?? "windows-1252";
}

/** How much text decides its encoding. */
export const HEAD_BYTES = 2 ** 18;

/** Converts consecutive pieces to UTF-8. Call it with nothing at the end. */
export function converter(encoding: string, file: string): (piece?: Uint8Array) => Uint8Array<ArrayBuffer> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const encoder = new TextEncoder();
  return (piece) => {
    try {
      // Only when streaming does Node 20 tell Windows-1252 from Latin-1, which has no € or curly quotes.
      return encoder.encode(decoder.decode(piece, { stream: piece !== undefined }));
    } catch {
      throw notEncodedAs(encoding, { file });
    }
  };
}

export async function* toUtf8(
  pieces: AsyncIterable<Uint8Array>,
  encoding: string,
  file: string,
): AsyncGenerator<Uint8Array> {
  const convert = converter(encoding, file);
  for await (const piece of pieces) yield convert(piece);
  yield convert();
}

/** For bytes far down a file whose first bytes were UTF-8. Replacing them could merge two levels. */
export function notUtf8(place: Place): LeastsqError {
  return notEncodedAs("UTF-8", place);
}

function notEncodedAs(encoding: string, place: Place): LeastsqError {
  return new LeastsqError("BAD_FILE", `The text is not valid ${encoding}.`, { remedy: REMEDY, place });
}

function standardName(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new LeastsqError("BAD_OPTION", `There is no encoding ${quote(label)}.`, {
      remedy: "Use a name such as utf-8, utf-16le, windows-1252 or gbk.",
      value: label,
    });
  }
}

/** Undefined if the bytes are not UTF-8. With `stream`, they may end within a character. */
export function asUtf8(bytes: Uint8Array, options?: { stream: boolean }): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, options);
  } catch {
    return undefined;
  }
}

/** Words with no ASCII in them. The detector expects prose, and among numbers it overlooks Chinese and sees it in "°C". */
function foreignWords(head: Uint8Array): Uint8Array | undefined {
  const text = Array.from(head, (byte) => String.fromCharCode(byte)).join("");
  const words = text.match(/(?:[\x81-\xfe]{2}){2,}/g)?.join("");
  return words === undefined ? undefined : Uint8Array.from(words, (character) => character.charCodeAt(0));
}
