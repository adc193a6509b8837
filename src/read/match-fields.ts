import { joinFields } from "../data/fields.ts";
import type { Field } from "../data/source.ts";

/**
 * Finds the fields of one more file among `known`, by exact name and then regardless of case, and adds those
 * that are new. Gives, for each known field, its index in that file, or −1.
 */
export function matchFields(known: Field[], fields: readonly Field[]): number[] {
  const places = known.map(() => -1);
  let waiting = [...fields.keys()];
  for (const keyOf of [(name: string) => name, (name: string) => name.toLowerCase()]) {
    const free = new Map<string, number[]>();
    for (const [index, { name }] of known.entries()) {
      if (places[index] < 0) free.set(keyOf(name), [...(free.get(keyOf(name)) ?? []), index]);
    }
    waiting = waiting.filter((place) => {
      const index = free.get(keyOf(fields[place].name))?.shift();
      if (index === undefined) return true;
      places[index] = place;
      known[index] = joinFields(known[index], fields[place]);
      return false;
    });
  }
  for (const place of waiting) {
    known.push(fields[place]);
    places.push(place);
  }
  return places;
}
