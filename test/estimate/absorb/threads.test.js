import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { panelColumns } from "../../../bench/panel-data.js";
import { fitFile } from "../../../dist/node.js";

const folder = mkdtempSync(join(tmpdir(), "leastsq-panel-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("any number of threads gives the same bits", async () => {
  const data = panelColumns({ workers: 30_000, firms: 1_500, moves: "near", shuffled: true, textIds: true });
  const columns = Object.values(data);
  const lines = Array.from(data.y, (_, row) => columns.map((column) => column[row]).join());
  const path = join(folder, "panel.csv");
  writeFileSync(path, `${Object.keys(data).join()}\n${lines.join("\n")}\n`);
  const fitOn = (threads) =>
    fitFile(path, "y ~ x1 + x2 + x3 | worker + firm + year", { threads, cluster: "firm", weights: "x3^2" });
  const [one, three] = [await fitOn(1), await fitOn(3)];
  expect(JSON.stringify(three) === JSON.stringify(one)).toBe(true);
  expect(one.coefficients[0].estimate).toBeCloseTo(1, 1);
});
