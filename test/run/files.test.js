import { appendFileSync, copyFileSync, createReadStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fitFile } from "../../dist/node.js";
import { seeded } from "../support/random.js";

const FORMULA = "y ~ x + group";
const BLOCK_ROWS = 9973;
const BLOCKS = 200;
let folder;
let path;

// A synthetic file that takes long enough for workers to join in. Some pieces start within a quoted cell.
beforeAll(() => {
  const random = seeded(7);
  const rows = Array.from({ length: BLOCK_ROWS }, () => {
    const x = random.normal();
    const note = random.uniform() < 0.1 ? '"one\n1,2,a,b\ntwo"' : "none";
    return `${x},${2 * x + random.normal()},${random.pick(["a", "b", "c", "NA"])},${note}\n`;
  });
  folder = mkdtempSync(join(tmpdir(), "leastsq-threads-"));
  path = join(folder, "large.csv");
  writeFileSync(path, `x,y,group,note\n${rows.join("").repeat(BLOCKS)}`);
});
afterAll(() => rmSync(folder, { recursive: true }));

test("any number of threads gives the same result, from a file or a stream", async () => {
  const { result } = await fitFile(path, FORMULA, { threads: 1 });
  expect(result.n + result.dropped).toBe(BLOCK_ROWS * BLOCKS);
  expect(result.coefficients[1].estimate).toBeCloseTo(2, 1);
  for (const threads of [2, 4]) expect((await fitFile(path, FORMULA, { threads })).result).toEqual(result);
  expect((await fitFile(createReadStream(path), FORMULA, { threads: 3 })).result).toEqual(result);
});

test.each(["12o3", "Inf"])(
  "%s in the last row is reported at the same line by any number of threads",
  async (cell) => {
    const broken = join(folder, "broken.csv");
    copyFileSync(path, broken);
    appendFileSync(broken, `1,${cell},a,none\n`);
    const [one, three] = await Promise.all(
      [1, 3].map((threads) => fitFile(broken, FORMULA, { threads }).catch((error) => error)),
    );
    expect(one.place).toMatchObject({ file: broken, column: "y" });
    expect(one.place.line).toBeGreaterThan(BLOCK_ROWS * BLOCKS);
    expect(three.message).toBe(one.message);
  },
);
