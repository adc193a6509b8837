import { expect, test } from "vitest";
import { analyze, fit } from "../../../src/index.ts";
import { fitPlot, PLOT_KINDS } from "../../../src/output/plot/index.ts";
import { seeded } from "../../support/random.js";
import { EVENT_STUDY, firms, houses, rowsOf, shops } from "./support.js";

// The snapshots are the pictures in docs/pictures.md. After a change, look at them and run `vitest -u`.
const matches = (svg, name) => expect(`${svg}\n`).toMatchFileSnapshot(`../../../docs/gallery/${name}.svg`);

const all = () => analyze(houses(), "price ~ area + rooms + age + district");
const descent = (options) => fit(shops(), "profit ~ population", { method: "descent", ...options });
const valley = () => descent({ alpha: 0.04, iterations: 600, scale: "none", theta: [4, 3] });

const GALLERY = {
  scatter: [all],
  fit: [() => analyze(houses(), "price ~ area")],
  cost: [() => descent({ alpha: 0.01, iterations: 400 })],
  surface: [valley, { grid: 21 }],
  contour: [valley],
  rates: [() => descent({}), { alphas: [0.003, 0.01, 0.03, 0.1, 0.3, 1, 2.01] }],
  residuals: [all],
  qq: [all],
  scale: [all],
  leverage: [all],
  coefficients: [all, { standardized: true }],
  effect: [() => analyze(houses(), "price ~ log(area) * district + age")],
  events: [() => fit(firms(), EVENT_STUDY, { cluster: "firm" })],
  path: [() => fit(houses(), "price ~ .", { lasso: "cv" })],
};

test.each(Object.keys(PLOT_KINDS))("%s", async (kind) => {
  const [subject, options] = GALLERY[kind];
  await matches(PLOT_KINDS[kind].plot(subject(), options), kind);
});

test("fit of several predictors", () => matches(fitPlot(all()), "fit-several"));

test("fit of a categorical", () => matches(fitPlot(analyze(houses(), "price ~ district")), "fit-levels"));

test("fit of a polynomial in dates, dark", async () => {
  const { normal } = seeded(2);
  const visits = rowsOf(70, (week) => ({
    day: new Date(Date.UTC(2024, 0, 1 + 7 * week)),
    visits: Math.round(400 + 14 * week - 0.16 * week ** 2 + 30 * normal()),
  }));
  await matches(fitPlot(analyze(visits, "visits ~ poly(day, 2)"), { theme: "dark" }), "fit-dates");
});
