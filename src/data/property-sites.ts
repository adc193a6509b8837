/**
 * Engines compile `record[key]` to a single load while that place in the code has only ever seen one key, and to a
 * hash look-up, five times slower, once it has seen more. So each of the first few keys gets a place of its own.
 */
const SITES = 16;
const owners: (string | number)[] = [];

/** The site of each key, or undefined if there are not enough left. */
export function claimSites(keys: readonly (string | number)[]): number[] | undefined {
  const fresh = keys.filter((key) => !owners.includes(key));
  if (owners.length + fresh.length > SITES) return undefined;
  owners.push(...fresh);
  return keys.map((key) => owners.indexOf(key));
}

export function readAt(site: number, record: Readonly<Record<string, unknown>>): unknown {
  // biome-ignore format: one line a site
  switch (site) {
    case 0: return record[owners[0]];
    case 1: return record[owners[1]];
    case 2: return record[owners[2]];
    case 3: return record[owners[3]];
    case 4: return record[owners[4]];
    case 5: return record[owners[5]];
    case 6: return record[owners[6]];
    case 7: return record[owners[7]];
    case 8: return record[owners[8]];
    case 9: return record[owners[9]];
    case 10: return record[owners[10]];
    case 11: return record[owners[11]];
    case 12: return record[owners[12]];
    case 13: return record[owners[13]];
    case 14: return record[owners[14]];
    default: return record[owners[15]];
  }
}
