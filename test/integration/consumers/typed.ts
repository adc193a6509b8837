// Compiled under each of TypeScript's kinds of module, and then run.
import { fit, fitSource, type Model } from "leastsq";
import { fitFile } from "leastsq/node";

const rows = [1, 3, 2, 5].map((y, row) => ({ x: row + 1, y }));
const model: Model = fit(rows, "y ~ x");
const predictions: number[] = model.predict([{ x: 5 }]);

interface Columns {
  x: number[];
  y: Float64Array;
}

export function accepted(columns: Columns) {
  return [fit(columns, "y ~ x"), model.predict(columns), model.predict({ x: [5] })];
}

export async function narrowed(source: Parameters<typeof fitSource>[0]): Promise<number> {
  const [file, opened] = [
    await fitFile("a.csv", "y ~ x", { anova: true }),
    await fitSource(source, "y ~ x", { effects: true }),
  ];
  // @ts-expect-error It was not asked for.
  file.effects.length;
  return file.anova.length + opened.effects.length;
}

export function refused() {
  // @ts-expect-error There is no such method.
  fit(rows, "y ~ x", { method: "newton" });
  // @ts-expect-error The await is missing.
  fit(Promise.resolve(rows), "y ~ x");
  // @ts-expect-error A Set is no table.
  fit(new Set(rows), "y ~ x");
  // @ts-expect-error A column holds many cells.
  fit({ x: 5 }, "y ~ x");
  // @ts-expect-error One row goes in an array.
  model.predict({ x: 5 });
  // @ts-expect-error There is no such warning.
  model.warnings.some(({ code }) => code === "ROWS_DROPED");
}

fitFile("node_modules/leastsq/examples/houses.csv", "price ~ .").then((houses: Model) =>
  console.log(JSON.stringify([predictions[0], houses.n])),
);
