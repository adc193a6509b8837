// Two effects make a graph, whose edges are the combinations of their levels. Within each connected set, a constant
// can move from one effect to the other, so each set costs the pair a degree of freedom.

import type { Combinations } from "../../accumulate/levels/combinations.ts";
import { identity } from "../../accumulate/levels/records.ts";
import type { Singletons } from "./singletons.ts";

export interface Connection {
  readonly effects: readonly [number, number];
  /** How many connected sets the two effects have. */
  readonly count: number;
  /** Where there are several: for both effects, each level's set, or −1 for a level that was dropped. */
  readonly sets?: readonly [Int32Array, Int32Array];
  /** For both effects, the level in each set's first row. */
  readonly references: readonly Int32Array[];
}

/** The connected sets of every pair of effects. */
export function connectPairs(combinations: Combinations, singletons: Singletons): Connection[] {
  return singletons.levels.flatMap((levels, second, all) =>
    all
      .slice(0, second)
      .map((others, first) =>
        others >= levels
          ? connect(combinations, singletons, first, second)
          : connect(combinations, singletons, second, first),
      ),
  );
}

/** Joins the levels of the smaller effect that share a level of the larger one. */
function connect(
  { codes }: Combinations,
  singletons: Singletons,
  larger: number,
  smaller: number,
): Connection {
  const { dropped, rows, levels } = singletons;
  const [many, few] = [codes[larger], codes[smaller]];
  const parents = identity(rows[smaller].length);
  const partners = new Int32Array(rows[larger].length).fill(-1);
  let count = levels[smaller];
  for (let at = 0; at < many.length && count > 1; at++) {
    if (dropped[at]) continue;
    const partner = partners[many[at]];
    if (partner < 0) partners[many[at]] = few[at];
    else if (partner !== few[at]) {
      const a = rootOf(parents, partner);
      const b = rootOf(parents, few[at]);
      if (a !== b) count--;
      parents[Math.max(a, b)] = Math.min(a, b);
    }
  }
  const referencesAt = (firsts: Int32Array) => [many, few].map((own) => firsts.map((at) => own[at]));
  if (count === 1)
    return { effects: [larger, smaller], count, references: referencesAt(Int32Array.of(dropped.indexOf(0))) };

  const sets = new Int32Array(parents.length).fill(-1);
  for (let level = 0, next = 0; level < sets.length; level++) {
    if (rows[smaller][level] > 0)
      sets[level] = parents[level] === level ? next++ : sets[rootOf(parents, level)];
  }
  const largerSets = partners.map((partner) => (partner < 0 ? -1 : sets[partner]));
  const firsts = new Int32Array(count);
  for (let at = few.length - 1; at >= 0; at--) if (!dropped[at]) firsts[sets[few[at]]] = at;
  return { effects: [larger, smaller], count, sets: [largerSets, sets], references: referencesAt(firsts) };
}

function rootOf(parents: Int32Array, level: number): number {
  let root = level;
  while (parents[root] !== root) {
    parents[root] = parents[parents[root]];
    root = parents[root];
  }
  return root;
}

/** An effect, and the one that it gives up a constant to in each connected set. */
export interface Link {
  readonly effect: number;
  readonly partner: number;
  readonly connection: Connection;
}

/**
 * Joins the effects, starting from the first, by the tree of pairs that has the most connected sets (Prim's method).
 * The constants along a tree are independent of one another, so the rank of the indicators is at most the number of
 * levels less the tree's sets. With two effects it is exactly that.
 */
export function linkEffects(connections: readonly Connection[]): Link[] {
  const joined = new Set([0]);
  const links: Link[] = [];
  const bySets = connections.toSorted((a, b) => b.count - a.count);
  for (;;) {
    const connection = bySets.find(({ effects }) => joined.has(effects[0]) !== joined.has(effects[1]));
    if (!connection) return links;
    const [partner, effect] = joined.has(connection.effects[0])
      ? connection.effects
      : connection.effects.toReversed();
    joined.add(effect);
    links.push({ effect, partner, connection });
  }
}

/** The effects that no other spans, the one with the most levels first. */
export function effectsToSolve(connections: readonly Connection[], levels: readonly number[]): number[] {
  const isSpanned = (effect: number) =>
    connections.some(({ effects, count }) => effects[1] === effect && count === levels[effect]);
  return [...levels.keys()].filter((effect) => !isSpanned(effect)).sort((a, b) => levels[b] - levels[a]);
}
