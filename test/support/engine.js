import { expect } from "vitest";
import { LeastsqError } from "../../dist/index.js";
import { seeded } from "./random.js";

/** Synthetic rows with two numbers, a category, weights and clusters. */
export function table(rows, seed = 1) {
  const { normal, uniform, pick } = seeded(seed);
  return Array.from({ length: rows }, (_, row) => {
    const [a, b, g] = [normal(), 50 + 10 * normal(), pick(["p", "q", "r"])];
    return {
      a,
      b,
      g,
      w: 0.5 + uniform(),
      id: row % 17,
      y: 3 + 2 * a - 0.1 * b + (g === "q" ? 1 : 0) + normal(),
    };
  });
}

export function expectError(run, code, message) {
  let error;
  try {
    run();
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toBeInstanceOf(LeastsqError);
  expect(error.code).toBe(code);
  expect(error.message).toMatch(message);
}

export function expectNear(actual, expected, tolerance = 1e-10) {
  expect(actual).toHaveLength(expected.length);
  for (const [index, value] of expected.entries()) {
    expect(Math.abs(actual[index] - value)).toBeLessThanOrEqual(tolerance * Math.abs(value));
  }
}

export const estimates = (model) => model.coefficients.map(({ estimate }) => estimate);
export const stdErrors = (model) => model.coefficients.map(({ stdError }) => stdError);
