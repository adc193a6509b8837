import { placeOf } from "../../accumulate/levels/layout.ts";
import type { LevelSums } from "../../accumulate/levels/level-sums.ts";
import type { Moments } from "../../accumulate/moments.ts";
import { add, type Extended, negate } from "../../core/extended.ts";
import { range } from "../../core/numbers.ts";
import type { Design } from "../../design/design.ts";
import type { Strata } from "../../design/features.ts";
import { type ExtendedMatrix, entry, extendedEntry } from "../../wasm/matrix.ts";
import type { Singletons } from "./singletons.ts";
import { productBlock, subtractBlocks } from "./solve.ts";
import { BUNDLE, bundleOffset, reserve, type System } from "./system.ts";

/** The moments without the singleton rows. The frame stays, and the least and greatest values remain as bounds. */
export function withoutSingletons(
  design: Design,
  moments: Moments,
  { combinations: { weights } }: LevelSums,
  { combinations }: Singletons,
  system: System,
): Moments {
  if (combinations.length === 0) return moments;
  const gram = keptProducts(system, moments.gram, combinations.length);
  const { frame, extents } = moments;
  const mean = [...extents.mean];
  design.features.monomials.forEach(({ atoms: [atom, other] }, feature) => {
    if (atom === undefined || other !== undefined) return;
    mean[atom] = frame.shift[atom] + frame.scale[atom] * (entry(gram, 0, feature) / entry(gram, 0, 0));
  });
  const logs = weights ? combinations.reduce((total, at) => total + Math.log(weights[at]), 0) : 0;
  return {
    ...moments,
    n: moments.n - combinations.length,
    logWeights: moments.logWeights - logs,
    extents: { ...extents, mean },
    gram,
  };
}

/** A singleton's record holds s = w·x, so its products w·x·xᵀ are s (s / w)ᵀ. */
function keptProducts(system: System, gram: ExtendedMatrix, count: number): ExtendedMatrix {
  const { arena, records, bundles } = system;
  const { bytes } = records;
  const first = records.address + (system.majors + system.rest) * bytes;
  const { top } = arena;
  const [values, lows] = [reserve(arena, BUNDLE * count), reserve(arena, BUNDLE * count)];
  const blocks = range(bundles).map((bundle) => {
    arena.kernel.settleAlone(first, bytes, bundleOffset(bundle), count, values, lows);
    return range(bundle + 1).map((other) =>
      productBlock(system, (out) =>
        arena.kernel.addProducts(out, first + bundleOffset(other), bytes, values, lows, count),
      ),
    );
  });
  arena.top = top;
  const total = arena.zeros(records.width);
  const operations = arena.put(range(gram.width).flatMap((feature) => [feature + 1, feature + 1, 1, 0]));
  arena.kernel.addCombined(
    total,
    bytes,
    arena.zeros(Math.ceil(count / 2)),
    first,
    bytes,
    0,
    count,
    operations,
    gram.width,
  );
  arena.top = top;
  const sumOf = (feature: number): Extended => {
    const at = total / 8 + placeOf(feature + 1);
    return [arena.doubles[at], arena.doubles[at + 2]];
  };
  return subtractBlocks(gram, blocks, (feature) =>
    add(extendedEntry(gram, 0, feature), negate(sumOf(feature))),
  );
}

/** Below this share of a stratum's weight, what is left of it is rounding. */
const VANISHED = 1e-24;

/** The strata that still have rows, and the features that go with them. */
export function remainingStrata(
  { features }: Design,
  { strata, gram: before }: Moments,
  after: ExtendedMatrix,
): { strata: Strata; kept: number[] } {
  const offsets = features.offsets(strata);
  const remains = (set: number, stratum: number) => {
    const indicator = offsets[features.family(set, 0)] + stratum;
    return entry(after, 0, indicator) > VANISHED * entry(before, 0, indicator);
  };
  const indicators = features.families.flatMap(({ set }, family) =>
    strata[set].flatMap((_, stratum) => (remains(set, stratum) ? [offsets[family] + stratum] : [])),
  );
  return {
    strata: strata.map((list, set) => list.filter((_, stratum) => remains(set, stratum))),
    kept: [...range(offsets[0]), ...indicators],
  };
}
