// The same library as "linkedom" in one file, which loads several times faster.
import { DOMParser } from "linkedom/worker";
import type { Chart } from "./chart.ts";
import { SVG_NAMESPACE } from "./element.ts";

const GEOMETRY = / (?:d|transform|c?[xy][12]?|width|height)="[^"]*"/g;

/** A chart as a standalone SVG document, with or without a browser. */
export function toSvg(chart: Pick<Chart<never>, "draw">): string {
  // An XML document, because in an HTML one linkedom does not escape attributes.
  const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml") as unknown as Document;
  const { node } = chart.draw(document);
  node.setAttribute("xmlns", SVG_NAMESPACE);
  return node.outerHTML.replace(/<[^>]+>/g, (tag) => tag.replace(GEOMETRY, toTenths));
}

/** A tenth of a pixel is enough, halves the file, and hides the last bits in which platforms differ. */
function toTenths(attribute: string): string {
  return attribute.replace(/\d+\.\d{2,}(?:e-\d+)?/g, (number) =>
    String(Math.round(Number(number) * 10) / 10),
  );
}
