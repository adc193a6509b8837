/** The kinds of JSON value that a key may have, besides null. A `string` holds no escaped quote. */
export const ACCEPTS = { number: 1, boolean: 2, string: 4, anything: 15 } as const;
const WANTED = 16;

export interface FormKey {
  readonly key: string;
  readonly accepts: number;
  /** One more string to accept. */
  readonly word?: string;
  readonly isWanted?: boolean;
}

/** The keys that a line of JSON Lines may have, in order, as the kernel's `copyJsonValues` takes them. */
export interface LineForm {
  readonly keyCount: number;
  /** For each key: the offset of its name, the name's length, flags and the word's length. Then names and words. */
  readonly bytes: Uint8Array;
}

export function lineForm(keys: readonly FormKey[]): LineForm {
  const encode = (text: string) => new TextEncoder().encode(text);
  const texts = keys.map(({ key, word }) => [
    encode(`${JSON.stringify(key)}:`),
    encode(JSON.stringify(word) ?? ""),
  ]);
  const bytes = new Uint8Array(texts.reduce((sum, [name, word]) => sum + 16 + name.length + word.length, 0));
  const table = new Int32Array(bytes.buffer, 0, 4 * keys.length);
  let offset = table.byteLength;
  for (const [at, [name, word]] of texts.entries()) {
    table.set(
      [offset, name.length, keys[at].accepts | (keys[at].isWanted ? WANTED : 0), word.length],
      4 * at,
    );
    bytes.set(name, offset);
    bytes.set(word, offset + name.length);
    offset += name.length + word.length;
  }
  return { keyCount: keys.length, bytes };
}
