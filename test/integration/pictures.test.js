import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { analyze } from "../../src/index.ts";
import { PLOT_KINDS, surfacePlot } from "../../src/output/plot/index.ts";
import { awkwardFits, houses, isDrawable } from "../output/plot/support.js";

let browser;
let page;

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  page = await browser.newPage();
});

afterAll(() => browser?.close());

/** Runs in the page: the texts that leave their picture or run into each other, as the browser sets them. */
function findFaults(pictures) {
  const apart = (one, other) =>
    [0, 1].some((corner) => {
      const [from, to] = [one[corner], one[corner + 1]];
      const along = (points) => points.map(({ x, y }) => x * (to.x - from.x) + y * (to.y - from.y));
      return (
        Math.max(...along(one)) <= Math.min(...along(other)) ||
        Math.max(...along(other)) <= Math.min(...along(one))
      );
    });
  return pictures.flatMap(([name, text]) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    document.body.replaceChildren(svg);
    const { width, height } = svg.viewBox.baseVal;
    const boxes = [...svg.querySelectorAll("text")].map((node) => {
      const { x, y, width, height } = node.getBBox();
      // The box has blank space above and below the letters.
      const [top, bottom] = [y + height * 0.15, y + height * 0.85];
      const corners = [
        [x, top],
        [x + width, top],
        [x + width, bottom],
        [x, bottom],
      ];
      return {
        text: node.textContent,
        corners: corners.map((corner) => new DOMPoint(...corner).matrixTransform(node.getCTM())),
      };
    });
    return boxes.flatMap(({ text, corners }, index) => [
      ...(corners.some(({ x, y }) => x < 0 || y < 0 || x > width || y > height)
        ? [`${name}: ${text} is clipped`]
        : []),
      ...boxes
        .slice(0, index)
        .filter((other) => !apart(corners, other.corners) && !apart(other.corners, corners))
        .map((other) => `${name}: ${text} overlaps ${other.text}`),
    ]);
  });
}

const SIZES = [
  {},
  { width: 320, height: 320 },
  { width: 240, height: 200 },
  { width: 1200, height: 240 },
  { width: 260, height: 900 },
];

test.each(Object.entries(awkwardFits()))("no text is clipped or overlaps with %s", async (_, fitting) => {
  const analysis = analyze(...fitting);
  const pictures = Object.entries(PLOT_KINDS)
    .filter(([kind, picture]) => isDrawable(kind, picture, analysis.model))
    .flatMap(([kind, { plot }]) =>
      SIZES.map((size) => [`${kind} ${Object.values(size)}`, plot(analysis, size)]),
    );
  expect(await page.evaluate(findFaults, pictures)).toEqual([]);
});

test("nor on the surface from any angle", async () => {
  const analysis = analyze(houses(), "price ~ area");
  const views = [0, 10, 45, 80, 90, 135, 180, 250, -20].flatMap((azimuth) =>
    [5, 30, 85].map((elevation) => ({ azimuth, elevation })),
  );
  const pictures = views
    .flatMap((view) => SIZES.slice(0, 2).map((size) => ({ ...view, ...size })))
    .map((options) => [`${Object.values(options)}`, surfacePlot(analysis, options)]);
  expect(await page.evaluate(findFaults, pictures)).toEqual([]);
});
