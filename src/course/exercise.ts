// Both parts of the exercise, with its own settings, worked through the functions that a student writes.

import { fit } from "../api/memory.ts";
import { dot } from "../core/numbers.ts";
import { computeCost, featureNormalize, gradientDescent, identity, normalEquation } from "./functions.ts";

/** The columns of ex1data1.txt, both in tens of thousands. */
export interface Cities {
  readonly population: number[];
  readonly profit: number[];
}

/** The columns of ex1data2.txt. */
export interface Houses {
  readonly area: number[];
  readonly bedrooms: number[];
  readonly price: number[];
}

const ALPHA = 0.01;
const UNIT = 10_000;

export function partOne({ population, profit }: Cities) {
  const X = population.map((x) => [1, x]);
  const iterations = 1500;
  const { theta, costHistory } = gradientDescent(X, profit, [0, 0], ALPHA, iterations);
  const exact = normalEquation(X, profit);
  const trial = [2, 3];
  const rows = X.slice(0, 3).map((row, index) => {
    const prediction = dot(row, trial);
    const error = prediction - profit[index];
    return { x: row[1], y: profit[index], prediction, error, squaredError: error * error };
  });
  return {
    m: X.length,
    identity: identity(5),
    costs: [
      [0, 0],
      [-1, 2],
    ].map((at) => ({ theta: at, cost: computeCost(X, profit, at) })),
    firstRows: { theta: trial, rows, cost: computeCost(X.slice(0, 3), profit.slice(0, 3), trial) },
    descent: { alpha: ALPHA, iterations, theta, cost: costHistory[iterations], costHistory },
    profits: [35_000, 70_000].map((people) => ({
      population: people,
      profit: dot([1, people / UNIT], theta) * UNIT,
    })),
    exact: { theta: exact, cost: computeCost(X, profit, exact) },
  };
}

export function partTwo(houses: Houses) {
  const { area, bedrooms, price } = houses;
  const house = { area: 1650, bedrooms: 3 };
  const features = area.map((size, row) => [size, bedrooms[row]]);
  const withOnes = (rows: number[][]) => rows.map((row) => [1, ...row]);
  const { normalized, mu, sigma } = featureNormalize(features);
  const scaledHouse = [house.area, house.bedrooms].map(
    (value, column) => (value - mu[column]) / sigma[column],
  );
  const descents = [400, 8500].map((iterations) => {
    const { theta, costHistory } = gradientDescent(withOnes(normalized), price, [0, 0, 0], ALPHA, iterations);
    return {
      alpha: ALPHA,
      iterations,
      theta,
      cost: costHistory[iterations],
      price: dot([1, ...scaledHouse], theta),
    };
  });
  const theta = normalEquation(withOnes(features), price);
  const cost = fit(houses, "price ~ area + bedrooms").costFunction({ scale: "std" });
  return {
    m: price.length,
    mu,
    sigma,
    house: { ...house, scaled: scaledHouse },
    descents,
    learningRates: { ...cost.compareRates(), maxAlpha: cost.maxAlpha },
    normalEquation: {
      theta,
      cost: computeCost(withOnes(features), price, theta),
      price: dot([1, house.area, house.bedrooms], theta),
    },
  };
}

export type PartOne = ReturnType<typeof partOne>;
export type PartTwo = ReturnType<typeof partTwo>;
