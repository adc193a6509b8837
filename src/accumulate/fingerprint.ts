import { checksum } from "../core/checksum.ts";
import { range } from "../core/numbers.ts";
import type { Design } from "../design/design.ts";
import { entry } from "../wasm/matrix.ts";
import { mergeMoments } from "./merge.ts";
import { type Moments, unpackMoments } from "./moments.ts";

/**
 * Equal for the same rows, so that they are not merged twice. The last bits of a sum depend on where the batches were
 * cut, so sums enter as cosines, to seven digits.
 */
export function fingerprint({ features, response }: Design, { n, extents, strata, gram }: Moments): string {
  const atoms = features.monomials.flatMap(({ atoms: own }) => (own.length === 1 ? own : []));
  const length = (feature: number) => Math.sqrt(entry(gram, feature, feature)) || 1;
  const cosines = [0, response.monomial].map((row) =>
    range(gram.width).map((column) =>
      Math.round((entry(gram, row, column) / length(row) / length(column)) * 2 ** 24),
    ),
  );
  return checksum([n, strata, atoms.map((atom) => [extents.min[atom], extents.max[atom]]), cosines]);
}

/** Fingerprints each of several files during one pass, so that any of them is known again by itself. */
export class FileParts {
  readonly #parts = new Set<string>();
  #file = 0;
  /** Of the current file, from the second on. The first file's moments are the pass's own total. */
  #moments?: Moments;

  constructor(readonly design: Design) {}

  /** `earlier` is the total before this batch. */
  add(file: number | undefined, batch: Moments, earlier: Moments | undefined): void {
    if ((file ?? 0) !== this.#file) {
      this.#close(this.#moments ?? earlier);
      [this.#file, this.#moments] = [file ?? 0, batch];
    } else if (this.#moments) this.#moments = mergeMoments(this.design, this.#moments, batch);
  }

  /** Gives nothing for a single file. */
  finish(): string[] | undefined {
    this.#close(this.#moments);
    return this.#moments && [...this.#parts];
  }

  #close(moments: Moments | undefined): void {
    if (moments?.n) this.#parts.add(fingerprint(this.design, unpackMoments(this.design, moments)));
  }
}
