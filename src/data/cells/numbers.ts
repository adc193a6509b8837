export type DecimalMark = "." | ",";

/** A number as people write it, read under each decimal mark. NaN where that mark makes no sense of it. */
interface Numeral {
  readonly ".": number;
  readonly ",": number;
  /** Its currency or percent sign, or "". */
  readonly unit: string;
}

/** A mark that no cell holds, not being a byte of UTF-8: with it, only whole numbers are plain. */
export const NO_POINT = "\xff";

/** What `Number()` reads as people mean it: no hexadecimal, no empty text. */
export const PLAIN_NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

const DECORATED =
  /^(\(?)([+-]?) ?([A-Z]{0,2}[$¢-¥\u20a0-\u20c0]|%|) ?(\(?)([+-]?)([\d.,](?:[\d.,' ]*[\d.,])?)([eE][+-]?\d+|[dD][+-]\d+|)(\)?) ?([$¢-¥\u20a0-\u20c0%]?)(\)?)(-?)$/;
// Groups of two before the last are Indian lakhs and crores.
const WITH_POINT = /^(?:\d*|[1-9]\d{0,2}([,' ])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/;
const WITH_COMMA = /^(?:\d*|[1-9]\d{0,2}([.' ])(?:\d{3}\1)*\d{3})(?:,\d+)?$/;

/** Takes trimmed text apart, or gives undefined if it is no number under either mark. */
export function readNumeral(text: string): Numeral | undefined {
  if (text.length > 400) return undefined;
  const ascii = text
    .replace(/[\uff01-\uff5e\uffe0-\uffe6]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\u2212\u2013]/g, "-")
    .replace(/\s/g, " ")
    .replace(/\u2019/g, "'");
  if (/^[+-]?(?:inf|infinity|∞)$/i.test(ascii)) {
    const value = ascii[0] === "-" ? -Infinity : Infinity;
    return { ".": value, ",": value, unit: "" };
  }
  const parts = DECORATED.exec(ascii);
  if (!parts) return undefined;
  const [, open, sign, before, innerOpen, innerSign, digits, exponent, innerClose, after, close, lastSign] =
    parts;
  const signs = open + sign + innerOpen + innerSign + innerClose + close + lastSign;
  if (!["", "+", "-", "()"].includes(signs) || (before && after) || !/\d/.test(digits)) return undefined;
  const read = (plain: string) =>
    Number(plain + exponent.replace(/d/i, "e")) * (signs === "" || signs === "+" ? 1 : -1);
  const point = WITH_POINT.test(digits) ? read(digits.replace(/[,' ]/g, "")) : NaN;
  const comma = WITH_COMMA.test(digits) ? read(digits.replace(/[.' ]/g, "").replace(",", ".")) : NaN;
  return Number.isNaN(point) && Number.isNaN(comma)
    ? undefined
    : { ".": point, ",": comma, unit: before || after };
}

const UNIT =
  /^(?:[kmcµμnd]?(?:g|m|l|s)|[kmg]?(?:wh?|hz|pa|j)|[kmgt]b|[km]v|lbs?|oz|ft|in|mi|yd|h|hrs?|min|sec|yrs?|(?:hour|day|week|month|year)s?|mp[hg]|pp[mb]|k?cal|°[cf]?|deg[cf]?|sq ?ft|usd|eur|gbp|jpy|cny|chf|kr|zł|kč|r\$|k|%|[$€£¥])[23²³]?(?:\/\S+)?$/i;

/** Whether text is a common unit of measure, such as "kg" or "m/s". */
export function isUnit(text: string): boolean {
  return UNIT.test(text);
}
