/** Also true of a Date from another realm, such as a frame or Jest's sandbox, which fails `instanceof`. */
export function isDate(value: unknown): value is Date {
  if (typeof value !== "object" || value === null) return false;
  return value instanceof Date || Object.prototype.toString.call(value) === "[object Date]";
}
