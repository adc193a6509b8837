// `Field.unit` lists the units.

const isPercent = (unit: string) => unit === "%" || unit === "fraction";

/** A currency sign is often left off and seconds may be bare, but 0.5 beside 50% may be on either scale. */
export function unitsAgree(one: string, other: string): boolean {
  return one === other || ((one === "" || other === "") && !isPercent(one + other));
}

/** A number in another unit, or NaN if it cannot be put in that. */
export function inUnit(value: number, from: string, to: string): number {
  if (unitsAgree(from, to) || value === 0) return value;
  if (!isPercent(from) || !isPercent(to)) return NaN;
  return to === "%" ? value * 100 : value / 100;
}

/** Completes "The numbers have". */
export function describeUnit(unit: string): string {
  if (unit === "fraction") return "a percent format";
  return unit === "s" ? "the form of times" : unit || "no sign";
}
