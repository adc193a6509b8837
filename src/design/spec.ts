import type { Field } from "../data/source.ts";

/** All that a design is built from. It is what is saved, and what is sent to other threads. */
export interface DesignSpec {
  readonly formula: string;
  readonly fields: readonly Field[];
  readonly weights?: string;
  readonly cluster?: string;
}

/**
 * The fields that a design's own spec needs: those that it names, or all of them. All are kept if the formula has a
 * `.`, which would otherwise read differently, and if they are known only by position, so that a later table can be
 * seen to have the same ones.
 */
export function fieldsToKeep(fields: readonly Field[], named: ReadonlySet<Field>, usesDot: boolean): Field[] {
  const keepsAll = usesDot || fields.every(({ name }) => /^(x\d+|y)$/.test(name));
  return fields.filter((field) => keepsAll || named.has(field)).map(plainField);
}

/** A source's own fields carry its reader's settings as well. */
function plainField({ name, type, incidental, na }: Field): Field {
  return { name, type, ...(incidental && { incidental }), ...(na?.length && { na: [...na] }) };
}
