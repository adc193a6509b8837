/** Doubles as integers over one power of two: `[integers, exponent]`, each value being integer / 2^exponent. */
function toIntegers(values) {
  let exponent = 0;
  for (const value of values) while (!Number.isInteger(value * 2 ** exponent)) exponent++;
  return [Array.from(values, (value) => BigInt(value * 2 ** exponent)), exponent];
}

/** top / bottom × 2^exponent, from a quotient of at least 64 bits. */
function toDouble(top, bottom, exponent) {
  const shift = 4 * (bottom.toString(16).length - top.toString(16).length) + 80;
  return Number((top << BigInt(shift)) / bottom) * 2 ** (exponent - shift);
}

function dot(first, second) {
  let sum = 0n;
  for (let row = 0; row < first.length; row++) sum += first[row] * second[row];
  return sum;
}

const times = ([first, a], [second, b]) => [first.map((value, row) => value * second[row]), a + b];

/** `exactModel` with an intercept. `degree` fits the powers of each column. */
export function exactFit(columns, y, degree = 1) {
  const powers = (column) => Array.from({ length: degree }, (_, at) => Array(at + 1).fill(column));
  return exactModel([[], ...columns.flatMap(powers)], y);
}

/**
 * Weighted least squares with no rounding before the last step: the normal equations in integers, solved by
 * fraction-free Gauss–Jordan elimination (Bareiss). Each column of the model is given as a list of columns to multiply,
 * so [] is the intercept and [x, indicator] is a slope within a level. `robustErrors()` gives HC0.
 */
export function exactModel(products, y, weights) {
  const ones = [Array(y.length).fill(1n), 0];
  const design = products.map((columns) => columns.map(toIntegers).reduce(times, ones));
  const [response, responseExponent] = toIntegers(y);
  const [weight, weightExponent] = weights ? toIntegers(weights) : ones;
  const weigh = (values) => (weights ? values.map((value, row) => value * weight[row]) : values);
  const size = design.length;
  const weighted = design.map(([values]) => weigh(values));
  const moments = weighted.map((values) => dot(values, response));
  let rows = weighted.map((values, at) => [
    ...design.map(([other]) => dot(values, other)),
    moments[at],
    ...design.map((_, column) => (column === at ? 1n : 0n)),
  ]);
  let determinant = 1n;
  for (let step = 0; step < size; step++) {
    const pivot = rows[step];
    const eliminate = (row) =>
      row.map((value, at) => (value * pivot[step] - row[step] * pivot[at]) / determinant);
    rows = rows.map((row) => (row === pivot ? row : eliminate(row)));
    determinant = pivot[step];
  }
  // Both are multiplied by the determinant.
  const solution = rows.map((row) => row[size]);
  const inverse = rows.map((row) => row.slice(size + 1));
  const squares = dot(weigh(response), response) * determinant - dot(solution, moments);
  const rss = toDouble(squares, determinant, -2 * responseExponent - weightExponent);
  const sigma = Math.sqrt(rss / (y.length - size));
  return {
    sigma,
    coefficients: design.map(([, exponent], at) => ({
      estimate: toDouble(solution[at], determinant, exponent - responseExponent),
      stdError: sigma * Math.sqrt(toDouble(inverse[at][at], determinant, 2 * exponent + weightExponent)),
    })),
    robustErrors() {
      const variances = design.map(() => 0);
      response.forEach((observed, row) => {
        const x = design.map(([values]) => values[row]);
        const score = toDouble(
          weight[row] * (observed * determinant - dot(solution, x)),
          determinant,
          -responseExponent,
        );
        // The terms are squares, so adding them in doubles cancels nothing.
        for (const [at, [, exponent]] of design.entries())
          variances[at] += (score * toDouble(dot(inverse[at], x), determinant, exponent)) ** 2;
      });
      return variances.map(Math.sqrt);
    },
  };
}
