import { attribute, type XmlVisitor } from "./xml.ts";

/** What a format says of a number: "date" or "time", which both count days; a unit, "%" or a currency; or "". */
export type Meaning = string;

/** The formats that a workbook need not spell out (ECMA-376 part 1, 18.8.30), with those for East Asia and Thailand. */
const BUILT_IN: Readonly<Record<Meaning, readonly number[]>> = {
  "%": [9, 10, 67, 68],
  time: [18, 19, 20, 21, 32, 33, 45, 46, 47, 75, 76, 78, 79, 80],
  date: [
    14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74,
    77, 81,
  ],
};

/** Quoted text, an escaped, padding or filling character, a colour, locale or condition, and the word General. */
const LITERAL = /"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi;

/** The meaning of a format code such as `0.0%`, `[h]:mm` or `[$€-407]0.00`. */
export function meaningOf(code: string): Meaning {
  const symbols = code.replace(LITERAL, "");
  if (/\[[hms]+\]/i.test(symbols)) return "time";
  if (/[yd]|mmm/i.test(symbols)) return "date";
  if (/[hs]/i.test(symbols)) return "time";
  if (/m/i.test(symbols) && !/[0#]/.test(symbols)) return "date";
  if (symbols.includes("%")) return "%";
  // In [$€-407] the dollar sign only opens the bracket, and "_€" leaves a gap as wide as the sign.
  const shown = code.replace(/_.|\[\$([^\]-]*)[^\]]*\]/g, (_, sign = "") => `"${sign}"`);
  return /\p{Sc}|(?<=" ?)[A-Z]{3}(?= ?")/u.exec(shown.normalize("NFKC"))?.[0] ?? "";
}

/** Reads the styles part into `meanings`, which gets one entry for each cell style. */
export function stylesVisitor(meanings: Meaning[]): XmlVisitor {
  const byId = new Map<number, Meaning>();
  for (const [meaning, ids] of Object.entries(BUILT_IN)) for (const id of ids) byId.set(id, meaning);
  // The same elements also stand in lists of named and conditional styles, which cells do not refer to.
  let list = "";
  return {
    open(name, attributes) {
      if (name === "numFmts" || name === "cellXfs") list = name;
      else if (list === "numFmts" && name === "numFmt") {
        byId.set(Number(attributes().numFmtId), meaningOf(attribute(attributes(), "formatCode")));
      } else if (list === "cellXfs" && name === "xf") {
        meanings.push(byId.get(Number(attributes().numFmtId)) ?? "");
      }
    },
    close(name) {
      if (name === list) list = "";
    },
  };
}
