import { expect, test } from "vitest";
import { cutBlocks } from "../../src/read/json/blocks.ts";
import { ACCEPTS, lineForm } from "../../src/wasm/line-form.ts";
import { Scanner } from "../../src/wasm/scanner.ts";
import { seeded } from "../support/random.js";
import { inPieces } from "./helpers.js";

const KEYS = ["a", "ab", "a key of more than sixteen bytes", "n", "é"];
const VALUES = [
  ..."0 -0 12 -3.25 1e5 1.5E-7 0.12345678901234567890123 true false null".split(" "),
  ...["", "a,b}", 'say "hi"\n', "ü\u0001", "x".repeat(40)].map((text) => JSON.stringify(text)),
  ...["[]", "{}", '[1, [-2.5,null], "]"]', '{"z": {"n":true}, "y":[{}]}'],
];
const FORM = lineForm(KEYS.map((key) => ({ key, accepts: ACCEPTS.anything, isWanted: key === "n" })));

test("the kernel takes any line of the form, and none that JSON.parse refuses or reads another way", () => {
  const random = seeded(1);
  const scanner = new Scanner();
  let survivors = 0;
  for (let trial = 0; trial < 30_000; trial++) {
    const space = random.pick(["", " "]);
    const pairs = KEYS.filter(() => random.uniform() < 0.7).map(
      (key) => `"${key}":${space}${random.pick(VALUES)}`,
    );
    const sound = `{${pairs.join(`,${space}`)}}`;
    const at = Math.floor(random.uniform() * sound.length);
    const flaw = random.pick([...'{}[]",:.-+0eEu\\ \t', ""]);
    const changed = sound.slice(0, at) + flaw + sound.slice(at + random.pick([0, 1, 1, 999]));
    const takes = (line) =>
      scanner.selectJsonValues(Buffer.from(line + random.pick(["", "\n", "\r\n"])), FORM);
    if (!takes(sound)) expect.fail(`declined ${sound}`);
    if (changed === "" || !takes(changed)) continue;
    survivors++;
    const row = JSON.parse(changed);
    if (Object.keys(row).some((key) => !KEYS.includes(key))) expect.fail(`missed a key in ${changed}`);
    if (typeof row.n !== "number") continue;
    const { values, list } = scanner.scan({ width: 2, columns: [{ field: 1, point: "." }], longestLine: 999 })
      .columns[0];
    if (list.length === 0) expect(values[0], changed).toBe(row.n);
  }
  expect(survivors).toBeGreaterThan(1000);
});

test.each([1, 7, 64, 5000])("blocks are the same from pieces of %i bytes", async (size) => {
  const lines = Array.from({ length: 25 }, (_, line) => `${"x".repeat((line * 7) % 23)}\n`);
  lines.push("last");
  const found = [];
  for await (const { firstLine, lineCount, bytes } of cutBlocks(
    inPieces(Buffer.from(lines.join("")), size),
    4,
    "f",
  )) {
    found.push([firstLine, lineCount, Buffer.from(bytes).toString()]);
  }
  const blockAt = (start) => [start + 1, Math.min(4, 26 - start), lines.slice(start, start + 4).join("")];
  expect(found).toEqual([0, 4, 8, 12, 16, 20, 24].map(blockAt));
});
