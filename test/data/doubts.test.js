import { expect, test } from "vitest";
import { fit, fitSource, loadModel, summarize } from "../../src/index.ts";
import { openSource } from "../../src/read/index.ts";

const y = [1, 2, 4];

test("850 far below numbers that are all like 1.200 is asked about", async () => {
  const text = (last) => Buffer.from(`x\ty\n${"1.200\t1\n2.350\t2\n".repeat(300_000)}${last}\t3\n`);
  await expect(fitSource(await openSource(text("850")), "y ~ x")).rejects.toThrow(/line 600002.*thousands/);
  expect((await fitSource(await openSource(text("850.000")), "y ~ x")).n).toBe(600_001);
  const x = [...Array.from({ length: 2000 }, (_, row) => `1.${200 + (row % 9)}`), "850"];
  expect(() => fit({ x, y: x.map((_, row) => row) }, "y ~ x")).toThrow(/thousands/);
});

test("two-digit years in the thirties are asked about", () => {
  const data = { born: ["13/01/25", "14/02/31", "15/03/39"], y };
  expect(() => fit(data, "y ~ born")).toThrow(/either century/);
  expect(fit(data, "y ~ born", { firstYear: 1920 }).predict([{ born: "1925-01-13" }])[0]).toBeCloseTo(1, 0);
});

test("18:30 is asked about, and a model remembers the answer", () => {
  const data = { time: ["18:30", "19:30", "21:30"], y };
  expect(() => fit(data, "y ~ time")).toThrow(/h:mm or m:ss/);
  const model = loadModel(JSON.parse(JSON.stringify(fit(data, "y ~ time", { clock: "m:ss" }))));
  expect(model.coefficients[1].estimate).toBeCloseTo(1 / 60, 12);
  expect(model.predict([{ time: "09:30" }])[0]).toBeCloseTo(-8, 9);
});

test("numbers that spell days can be read as numbers", () => {
  const data = { amount: [20231130, 20231201, 20231202], y: [0, 71, 72] };
  expect(fit(data, "y ~ amount").warnings.map(({ code }) => code)).toContain("COMPACT_DATES");
  const model = fit(data, "y ~ amount", { numeric: ["amount"] });
  expect(model.coefficients[1].estimate).toBeCloseTo(1, 9);
  expect(model.predict([{ amount: 20231203 }])[0]).toBeCloseTo(73, 5);
});

test("summaries that absorb 3.10 and 3.1 do not merge silently", () => {
  const part = (v) => summarize({ v, x: [1, 2, 5], y }, "y ~ x | v");
  expect(() => part(["3.10", "3.10", "3.25"]).merge(part(["3.1", "3.1", "3.2"]))).toThrow(/"3.10"/);
});
