/**
 * The keys of some rows, in the order that the rows have them. Many programs leave out a key whose value is null, and
 * a gap in the first row must not make its column the last one, which is the default response.
 */
export class KeyOrder {
  /** The key before each key, and before the end, which is `undefined`. */
  readonly #before = new Map<string | undefined, string | undefined>();

  /** A new key goes just before the next key of its row. */
  add(keys: readonly string[]): void {
    for (let at = keys.length - 1; at >= 0; at--) {
      if (this.#before.has(keys[at])) continue;
      const next = keys.at(at + 1);
      this.#before.set(keys[at], this.#before.get(next)).set(next, keys[at]);
    }
  }

  list(): string[] {
    const keys: string[] = [];
    for (let key = this.#before.get(undefined); key !== undefined; key = this.#before.get(key))
      keys.push(key);
    return keys.reverse();
  }
}
