/** A stored number whose format gives it a unit, as in a workbook. */
export class Quantity {
  /** As stored: a cell that shows 12% holds 0.12. */
  readonly value: number;
  /** A currency, "%", or "s" for a duration in seconds. */
  readonly unit: string;

  constructor(value: number, unit: string) {
    this.value = value;
    this.unit = unit;
  }

  /** The unit as `Field.unit` names it. */
  get fieldUnit(): string {
    return this.unit === "%" ? "fraction" : this.unit;
  }

  /** With its unit, for a message. */
  toText(): string {
    return this.unit === "%"
      ? `${Number((this.value * 100).toPrecision(15))}%`
      : `${this.value} ${this.unit}`;
  }

  valueOf(): number {
    return this.value;
  }

  toString(): string {
    return String(this.value);
  }
}
