// Jest runs this with no configuration, in a realm of its own and with a require that refuses ES modules.
const { statSync } = require("node:fs");
const { analyze, fit, LeastsqError, loadModel, Model, trend } = require("leastsq");
const { fitFile, toPng } = require("leastsq/node");
const { fitPlot } = require("leastsq/plot");

const y = [1, 3, 2, 5];

test.each(Object.keys(require("leastsq/package.json").exports))("%s can be required", (entry) => {
  expect(Object.keys(require(`leastsq${entry.slice(1)}`))).not.toHaveLength(0);
});

test("a model is fitted, saved and loaded", () => {
  const model = loadModel(JSON.stringify(fit({ x: Float64Array.of(1, 2, 3, 4), y }, "y ~ x")));
  expect(model).toBeInstanceOf(Model);
  expect(model.predict([{ x: 5 }])[0]).toBeCloseTo(5.5, 12);
  expect(() => fit({ y }, "y ~ x")).toThrow(LeastsqError);
});

test("Dates of this realm and of Node's are dates", () => {
  const NodeDate = statSync(".").mtime.constructor;
  expect(NodeDate).not.toBe(Date);
  for (const Kind of [Date, NodeDate]) {
    const rows = y.map((value, day) => ({ x: new Kind(Date.UTC(2024, 0, 1 + day)), y: value }));
    expect(fit(rows, "y ~ x").coefficients[1].estimate).toBeCloseTo(1.1, 9);
    expect(trend(rows).predict(new Kind(Date.UTC(2024, 0, 5)))).toBeCloseTo(5.5, 9);
  }
});

test("files are read, on one thread because a worker's arrays would be of another realm", async () => {
  const sent = jest.spyOn(require("node:worker_threads").Worker.prototype, "postMessage");
  const large = await fitFile("large.csv", "y ~ x", { threads: 2 });
  expect(large.coefficients[1].estimate).toBeCloseTo(2, 12);
  expect(sent).not.toHaveBeenCalled();
  expect((await fitFile("snappy.parquet", "unsigned ~ 1")).n).toBe(4);
  await expect(fitFile("absent.csv")).rejects.toMatchObject({ code: "IO" });
}, 60_000);

test("a picture is drawn", async () => {
  const png = await toPng(fitPlot(analyze({ x: [1, 2, 3, 4], y }, "y ~ x")));
  expect(String.fromCharCode(...png.subarray(1, 4))).toBe("PNG");
}, 60_000);
