import { printable } from "../../core/text.ts";
import type { Layout, Numeral, Row } from "./layout.ts";

/** Characters that TeX would obey, or print as others. After the end of a row, it would take [ and * as arguments. */
const COMMANDS: Record<string, string | undefined> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "\\textquotedbl{}",
  "'": "\\textquotesingle{}",
  "`": "\\textasciigrave{}",
  "[": "{[}",
  "*": "{*}",
  "²": "\\textsuperscript{2}",
  "×": "$\\times$",
  "−": "$-$",
  "≤": "$\\leq$",
  "≥": "$\\geq$",
};

const GREEK_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ";
const GREEK_NAMES =
  "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi psi omega " +
  "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega";

/** What pdfLaTeX can print in the T1 encoding: ASCII, most Latin letters, and common punctuation. */
const KNOWN = /(?![ĦħĸĿŀŉŦŧ])[ -~\u00a0-\u017eȘșȚț–—‘’“”„†‡•…‰€™]/;

/** Text that prints as it is. A character that pdfLaTeX lacks is its code there, and itself in XeLaTeX and LuaLaTeX. */
export function escapeLatex(text: string): string {
  const characters = [...printable(text).normalize("NFC")];
  const escaped = characters.map((character, at) => {
    if ("#$%&_{}".includes(character)) return `\\${character}`;
    // Doubled, these would join into a dash or a quotation mark.
    if ("-,".includes(character) && characters[at + 1] === character) return `${character}{}`;
    const greek = GREEK_LETTERS.indexOf(character);
    if (greek >= 0) return `$\\${GREEK_NAMES.split(" ")[greek]}$`;
    if (COMMANDS[character] || KNOWN.test(character)) return COMMANDS[character] ?? character;
    const code = (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, "0");
    return `{\\ifdefined\\Umathcode ${character}\\else[U+${code}]\\fi}`;
  });
  return escaped.join("");
}

function inMathematics({ digits, isError, mark }: Numeral): string {
  const number = digits.replaceAll(",", "{,}").replace(/e\+?(.*)/, " \\times 10^{$1}");
  // A mark takes no room, so that an estimate stays above its error.
  const raised = mark && `\\rlap{$^{${mark.replace("†", "\\dagger")}}$}`;
  return isError ? `$(${number})$` : `$${number}$${raised}`;
}

/** A `tabular`, to be put in a document that loads booktabs and the T1 font encoding. */
export function toLatex({ head, terms, facts, notes }: Layout): string {
  const width = head[0].length;
  const line = (row: Row) =>
    `${row.map((cell) => (typeof cell === "string" ? escapeLatex(cell) : inMathematics(cell))).join(" & ")} \\\\`;
  const hasMarks = notes.length > 0;
  return `${[
    "% Needs \\usepackage{booktabs} and \\usepackage[T1]{fontenc}.",
    `\\begin{tabular}{l${(hasMarks ? "c@{\\hspace{2em}}" : "c").repeat(width - 1)}}`,
    "\\toprule",
    ...head.map(line),
    ...[terms, facts].flatMap((rows) => (rows.length > 0 ? ["\\midrule", ...rows.map(line)] : [])),
    "\\bottomrule",
    ...notes.map((note) => `\\multicolumn{${width}}{l}{\\footnotesize ${escapeLatex(note)}} \\\\`),
    "\\end{tabular}",
  ].join("\n")}\n`;
}
