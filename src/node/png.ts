import { readFileSync } from "node:fs";
import { join } from "node:path";
import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions, isListOf, isNumber, type Rules } from "../core/options.ts";
import { quoteList } from "../core/text.ts";
import { ioError } from "./io-error.ts";
import { packageFile } from "./package-file.ts";

export interface PngOptions {
  /** Pixels of the PNG for each pixel of the SVG; 2 unless given. */
  readonly zoom?: number;
  /** Font files for characters that the bundled font lacks. */
  readonly fonts?: readonly string[];
}

export const PNG_RULES: Rules<PngOptions> = {
  zoom: isNumber("a number from 0.25 to 4", (value) => value >= 0.25 && value <= 4),
  fonts: isListOf("a list of paths", (path) => typeof path === "string"),
};

const BUNDLED = "'DejaVu Sans'";
/** Left to itself, resvg takes the first font that has a character, often a serif one with no bold. */
const CJK = "'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', 'DejaVu Sans'";
/** Scanning the system's fonts can take seconds, so it waits until they are needed. */
const ATTEMPTS = [
  { family: BUNDLED, loadSystemFonts: false },
  { family: CJK, loadSystemFonts: true },
  { family: BUNDLED, loadSystemFonts: true },
];
/** Unicode guarantees that this is no character, so it draws a font's box for a missing glyph. */
const NO_CHARACTER = "\u{10ffff}";
const TEXT = /<text\b([^>]*)>([^<]*)/g;

/**
 * A picture from `leastsq/plot` as PNG bytes. Text that no font can draw is an error, never a row of boxes.
 * @example await writeFile("fit.png", await toPng(fitPlot(analysis)))
 */
export async function toPng(svg: string, options: PngOptions = {}): Promise<Uint8Array> {
  checkOptions(options, PNG_RULES);
  const { Resvg, bundled } = await loadRenderer();
  const font = {
    fontFiles: [...bundled, ...(options.fonts ?? [])],
    defaultFontFamily: "DejaVu Sans",
    loadSystemFonts: false,
  };
  const open = (text: string, zoom = 1) =>
    new Resvg(text, { font, fitTo: { mode: "zoom", value: zoom }, logLevel: "off" });

  const families = new Map<string, string>();
  let pending = [...new Set(Array.from(svg.matchAll(TEXT), (match) => match[2]))].filter((line) =>
    /\P{ASCII}/u.test(line),
  );
  for (const { family, loadSystemFonts } of ATTEMPTS) {
    if (pending.length === 0) break;
    font.loadSystemFonts = loadSystemFonts;
    for (const line of pending) families.set(line, family);
    pending = linesWithBoxes(pending, family, (probe) => open(probe).toString());
  }
  if (pending.length > 0) {
    for (const path of options.fonts ?? []) checkReadable(path);
    throw new LeastsqError(
      "UNSUPPORTED",
      `No font on this machine can draw all of ${quoteList(pending, 3)}.`,
      {
        remedy: advice`Install one, pass its file with ${option("fonts")}, or write an SVG.`,
      },
    );
  }
  const dressed = svg.replace(TEXT, (whole, attributes, line) =>
    families.has(line) ? `<text font-family="${families.get(line)}"${attributes}>${line}` : whole,
  );
  return open(dressed, options.zoom ?? 2)
    .render()
    .asPng();
}

/** A bundler would fail on resvg's native binary, so its name is one that bundlers do not follow. */
async function loadRenderer(name = "@resvg/resvg-js") {
  const folder = packageFile("fonts");
  if (!folder) {
    throw new LeastsqError(
      "UNSUPPORTED",
      "A PNG needs fonts and a native renderer, which a bundle does not hold.",
      {
        remedy: "Mark leastsq as external in the bundler and install it beside the bundle, or write an SVG.",
      },
    );
  }
  const { Resvg }: typeof import("@resvg/resvg-js") = await import(
    /* webpackIgnore: true */ /* @vite-ignore */ name
  );
  return { Resvg, bundled: ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"].map((file) => join(folder, file)) };
}

/** resvg passes over a font file that it cannot read, and says nothing. */
function checkReadable(path: string): void {
  try {
    readFileSync(path);
  } catch (error) {
    throw ioError(error, "read", path);
  }
}

/**
 * resvg cannot be asked about a glyph, but it turns text into outlines, in which the box can be found by its
 * heights. Whole lines are tried because a mix of scripts can fail where each character alone is drawn.
 */
function linesWithBoxes(
  lines: readonly string[],
  family: string,
  toOutlines: (svg: string) => string,
): string[] {
  const texts = [NO_CHARACTER, ...lines].map((line, index) => `<text id="line${index}">${line}</text>`);
  const outlines = toOutlines(
    `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" font-family="${family}">${texts.join("")}</svg>`,
  );
  const [box, ...drawn] = texts.map((_, index) => {
    const path = new RegExp(`id="line${index}"[^]*? d="([^"]*)"`).exec(outlines)?.[1] ?? "";
    return path.replace(/[-\d.e]+ ([-\d.e]+)/g, "$1");
  });
  return lines.filter((_, index) => drawn[index].includes(box));
}
