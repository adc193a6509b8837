// The exercise as steps, which the terminal and the walk-through page both show.

import { analyze } from "../../api/memory.ts";
import { formatCount } from "../../core/text.ts";
import type { Cities, Houses, PartOne, PartTwo } from "../../course/exercise.ts";
import { contourPlot, costPlot, fitPlot, ratesPlot, scatterPlot, surfacePlot } from "../plot/plots.ts";
import { html, page, table } from "./html.ts";
import { picture, pictureGrid, type Size } from "./picture.ts";
import { spoken } from "./wording.ts";

export interface Step {
  readonly title: string;
  readonly text: string;
  readonly formula?: string;
  /** The first row is the heading. */
  readonly table?: string[][];
  readonly result?: string;
  /** What draws each as SVG, by file name. */
  readonly pictures?: Record<string, (size: Size) => string>;
}

export interface Part {
  readonly title: string;
  readonly steps: readonly Step[];
}

const number = (value: number) => spoken(value, 10);
/** Semicolons keep the entries apart where commas group their digits. */
const vector = (values: readonly number[]) =>
  `(${values.map(number).join(values.some((value) => Math.abs(value) >= 1000) ? "; " : ", ")})`;

function dollars(value: number): string {
  const [whole, cents] = Math.abs(value).toFixed(2).split(".");
  return `${value < 0 ? "-" : ""}$${formatCount(Number(whole))}.${cents}`;
}

export function lessonOne(cities: Cities, part: PartOne): Part {
  const { costs, firstRows, descent, exact, profits } = part;
  const { alpha, iterations } = descent;
  const analysis = analyze(cities, "profit ~ population", { alpha, iterations, scale: "none" });
  const axes = { xLabel: "Population, in 10,000s", yLabel: "Profit, in $10,000s" };
  const slice = { xRange: [-10, 10], yRange: [-1, 4], xLabel: "θ0", yLabel: "θ1" } as const;
  const steps: Step[] = [
    {
      title: "Warm-up",
      text: "The 5 × 5 identity matrix.",
      table: [
        ["Row", "1", "2", "3", "4", "5"],
        ...part.identity.map((row, index) => [index + 1, ...row].map(String)),
      ],
    },
    {
      title: "The data",
      text: `Each of the m = ${part.m} rows is a city: its population x and a food truck's profit y. The model is a line h, with intercept θ₀ and slope θ₁.`,
      formula: "h(x) = θ₀ + θ₁x",
      pictures: { "part1-scatter": (size) => scatterPlot(analysis, { ...size, ...axes }) },
    },
    {
      title: "The cost",
      text: "The cost of a θ is half the mean squared error of its line.",
      formula: "J(θ) = Σ (h(x) − y)² / 2m",
      table: [["θ", "J(θ)"], ...costs.map(({ theta, cost }) => [vector(theta), number(cost)])],
    },
    {
      title: "How the cost is formed",
      text: `Take θ = ${vector(firstRows.theta)} and only the first ${firstRows.rows.length} rows.`,
      table: [
        ["x", "y", "h(x)", "h(x) − y", "(h(x) − y)²"],
        ...firstRows.rows.map((row) => Object.values(row).map(number)),
      ],
      result: `J = (${firstRows.rows.map((row) => number(row.squaredError)).join(" + ")}) / ${2 * firstRows.rows.length} = ${number(firstRows.cost)}`,
    },
    {
      title: "Gradient descent",
      text: `From θ = (0, 0), each step moves both θs at once against the slope of J, by the learning rate α = ${alpha}. The exact fit shows how far there is still to go.`,
      formula: "θⱼ ← θⱼ − α Σ (h(x) − y) xⱼ / m, where x₀ = 1",
      table: [
        ["Method", "θ0", "θ1", "J(θ)"],
        [`${formatCount(iterations)} steps`, ...[...descent.theta, descent.cost].map(number)],
        ["Exact fit", ...[...exact.theta, exact.cost].map(number)],
      ],
      pictures: {
        "part1-fit": (size) => fitPlot(analysis, { ...size, ...axes }),
        "part1-cost": (size) => costPlot(analysis, size),
      },
    },
    {
      title: "Predictions",
      text: "With the θ that descent found. Both columns are in tens of thousands, so 35,000 people is x = 3.5.",
      table: [
        ["Population", "Profit"],
        ...profits.map((row) => [formatCount(row.population), dollars(row.profit)]),
      ],
    },
    {
      title: "The cost surface",
      text: "J is a bowl with one lowest point. Descent drops quickly into its valley, then creeps along the floor.",
      pictures: {
        "part1-surface": (size) => surfacePlot(analysis, { ...size, ...slice, grid: 100 }),
        "part1-contour": (size) =>
          contourPlot(analysis, { ...size, ...slice, levels: 20, levelRange: [0.01, 1000] }),
      },
    },
  ];
  return { title: "Part 1: one variable", steps };
}

export function lessonTwo(houses: Houses, part: PartTwo): Part {
  const { mu, sigma, descents, learningRates, normalEquation, house } = part;
  const { alpha, iterations } = descents[0];
  const analysis = analyze(houses, "price ~ area + bedrooms", { alpha, iterations });
  const after = (steps: number) => `Descent, ${formatCount(steps)} steps`;
  const steps: Step[] = [
    {
      title: "Feature scaling",
      text: `Each of the m = ${part.m} rows is a house. Areas are far larger than counts of bedrooms, so both are scaled: μ is a feature's mean over the houses, and σ its standard deviation, which divides by m − 1.`,
      formula: "x ← (x − μ) / σ",
      table: [
        ["Feature", "μ", "σ"],
        ...["Area", "Bedrooms"].map((name, index) => [name, number(mu[index]), number(sigma[index])]),
      ],
    },
    {
      title: "Gradient descent",
      text: `From zeros, on the scaled features, with α = ${alpha}. X is the table with a row for each house: a 1, then its features. y holds the prices, and Xᵀ is X with its rows as columns.`,
      formula: "θ ← θ − α Xᵀ(Xθ − y) / m",
      table: [
        ["Method", "θ0", "θ1", "θ2", "J(θ)"],
        ...descents.map((run) => [after(run.iterations), ...[...run.theta, run.cost].map(number)]),
      ],
      pictures: {
        "part2-cost": (size) => costPlot(analysis, size),
        "part2-contour": (size) => contourPlot(analysis, size),
      },
    },
    {
      title: "Learning rates",
      text: `The same descent at rates about three times apart. It diverges once α passes about ${spoken(learningRates.maxAlpha)}.`,
      table: [
        ["α", `J(θ) after ${learningRates.rates[0].costHistory.length - 1} steps`],
        ...learningRates.rates.map((rate) => [
          String(rate.alpha),
          rate.diverged ? "diverges" : number(rate.costHistory[rate.costHistory.length - 1]),
        ]),
      ],
      result: `The fastest is α = ${learningRates.fastest}.`,
      pictures: {
        "part2-rates": (size) =>
          ratesPlot(analysis, {
            ...size,
            iterations: learningRates.rates[0].costHistory.length - 1,
          }),
      },
    },
    {
      title: "The normal equation",
      text: "It gives the optimum at once, with no scaling and no α. Here X holds the features as they are, so this θ is in the data's own units.",
      formula: "θ = (XᵀX)⁻¹ Xᵀy",
      result: `θ = ${vector(normalEquation.theta)}`,
    },
    {
      title: `The price of a ${formatCount(house.area)} sq ft, ${house.bedrooms}-bedroom house`,
      text: `For descent's θ, the house is first scaled with the same μ and σ, to ${vector(house.scaled)}.`,
      table: [
        ["Method", "Price"],
        ...descents.map((run) => [after(run.iterations), dollars(run.price)]),
        ["Normal equation", dollars(normalEquation.price)],
      ],
    },
  ];
  return { title: "Part 2: several variables", steps };
}

/** `origin` says where the numbers came from. */
export function renderWalkthrough(parts: readonly Part[], origin: string): string {
  const render = (step: Step, index: number) => [
    html`<h3>${index + 1}. ${step.title}</h3>\n<p>${step.text}</p>\n`,
    step.formula && html`<p class="formula">${step.formula}</p>\n`,
    step.table && table(step.table),
    step.result && html`<p>${step.result}</p>\n`,
    pictureGrid(Object.values(step.pictures ?? {}).map((draw) => picture(({ width }) => draw({ width })))),
  ];
  return page("Linear regression, step by step", [
    html`<p class="lead">${origin}</p>\n`,
    parts.map(({ title, steps }) => html`<h2>${title}</h2>\n${steps.map(render)}`),
  ]);
}
