// Once the major effect is eliminated, each other effect's block of the equations is the Laplacian of a graph.

import { identity } from "../../accumulate/levels/records.ts";
import { scramble } from "../../core/numbers.ts";
import type { Address } from "../../wasm/arena.ts";
import { Elimination } from "./elimination.ts";
import { BUNDLE, integersAt, reserve, type System, weightAt } from "./system.ts";

/** Replaces a vector x by M⁺ x, for an M that is close to the equations' matrix. */
export type Preconditioner = (vector: Address) => void;

/** Effects with `least` levels or more are decomposed. The others get their levels' weights as a diagonal. */
export function buildPreconditioner(system: System, least: number): Preconditioner {
  const { arena, majors, rest, sizes } = system;
  const columns = [...sizes.keys()].filter((column) => sizes[column] >= least);
  const order = columns.length > 0 ? byDegree(system) : identity(rest);
  const elimination = new Elimination(order, columns.length * system.graph.count);
  for (const column of columns) eliminateMajor(system, column, elimination);
  const { inverses, starts, neighbours, shares } = elimination.decompose();

  const isDiagonal = new Uint8Array(rest);
  for (let column = 0, first = 0; column < sizes.length; first += sizes[column++])
    if (sizes[column] < least) isDiagonal.fill(1, first, first + sizes[column]);
  order.forEach((level, step) => {
    if (isDiagonal[level]) inverses[step] = 1 / weightAt(system, majors + level);
  });

  const parts = [order, inverses, starts, neighbours, shares];
  const addresses = parts.map((part) => reserve(arena, part.byteLength / 8));
  parts.forEach((part, at) => {
    if (part instanceof Int32Array) arena.integers.set(part, addresses[at] / 4);
    else arena.doubles.set(part, addresses[at] / 8);
  });
  const [a, b, c, d, e] = addresses;
  return (vector) => arena.kernel.precondition(vector, rest, a, b, c, d, e);
}

const LEVEL_BYTES = 8 * BUNDLE;

/** Levels with few combinations go first, as they fill in least. Ties are broken at random. */
function byDegree({ arena, graph, majors, rest }: System): Int32Array {
  const starts = integersAt(arena, graph.starts, majors + 1);
  const others = integersAt(arena, graph.others, graph.count * graph.width);
  const degrees = new Int32Array(rest);
  for (let major = 0; major < majors; major++) {
    if (starts[major + 1] - starts[major] < 2) continue;
    for (let at = starts[major] * graph.width; at < starts[major + 1] * graph.width; at++)
      degrees[others[at] / LEVEL_BYTES]++;
  }
  const keys = Float64Array.from(degrees, (degree, level) => {
    const rank = 2 ** 8 * Math.min(degree, 2 ** 14) + (scramble(level + 1) >>> 24);
    return rank * 2 ** 28 + level;
  });
  return Int32Array.from(keys.sort(), (key) => key % 2 ** 28);
}

function eliminateMajor({ arena, graph, majors }: System, column: number, elimination: Elimination): void {
  const starts = integersAt(arena, graph.starts, majors + 1);
  const others = integersAt(arena, graph.others, graph.count * graph.width);
  const weights = graph.weights ? arena.view(graph.weights, graph.count) : undefined;
  for (let major = 0; major < majors; major++) {
    if (starts[major + 1] - starts[major] < 2) continue;
    for (let at = starts[major]; at < starts[major + 1]; at++)
      elimination.meet(others[at * graph.width + column] / LEVEL_BYTES, weights ? weights[at] : 1);
    elimination.joinNeighbours();
  }
}
