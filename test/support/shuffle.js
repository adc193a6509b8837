import { seeded } from "./random.js";

/** The same items in a seeded random order. */
export function shuffled(items, seed = 1) {
  const { uniform } = seeded(seed);
  return items
    .map((item) => [uniform(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);
}
