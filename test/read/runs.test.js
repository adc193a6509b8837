import { ByteWriter } from "hyparquet-writer";
import { writeRleBitPackedHybrid } from "hyparquet-writer/src/encoding.js";
import { expect, test } from "vitest";
import { readPicks } from "../../src/wasm/runs.ts";
import { seeded } from "../support/random.js";

function encode(values, width) {
  const writer = new ByteWriter();
  writeRleBitPackedHybrid(writer, values, width);
  return new Uint8Array(writer.getBuffer());
}

test("reads the nulls and indices that another program wrote, at every width", () => {
  const random = seeded(1);
  for (let trial = 0; trial < 400; trial++) {
    const width = 1 + (trial % 24);
    const [change, gaps] = [random.pick([1, 0.1, 0.01]), random.pick([0, 0.02, 0.5, 1])];
    let index = 0;
    const expected = Array.from({ length: 1 + trial }, () => {
      if (random.uniform() < change) index = Math.floor(random.uniform() * 2 ** width);
      return random.uniform() < gaps ? -1 : index;
    });
    const present = expected.filter((pick) => pick >= 0);
    const levels = encode(
      expected.map((pick) => Number(pick >= 0)),
      1,
    );
    const picks = new Int32Array(expected.length);
    expect(readPicks(picks, levels, { runs: encode(present, width), width, limit: 2 ** width })).toBe(
      present.length,
    );
    expect([...picks]).toEqual(expected);
    readPicks(picks, levels);
    expect([...picks].filter((pick) => pick >= 0)).toEqual([...present.keys()]);
  }
});

test("refuses runs that are cut short, and an index past the dictionary", () => {
  const runs = encode([0, 1, 2, 3, 4, 5, 6, 7, 1], 3);
  const read = (bytes, limit) => () =>
    readPicks(new Int32Array(9), undefined, { runs: bytes, width: 3, limit });
  expect(read(runs, 8)).not.toThrow();
  expect(read(runs.subarray(0, 3), 8)).toThrow("does not fit its page");
  expect(read(Uint8Array.of(2 * 9, 8), 8)).toThrow("does not fit its page");
  expect(read(runs.with(0, runs[0] + 2), 8)).toThrow("does not fit its page");
  expect(read(runs, 7)).toThrow("past the end of its dictionary");
});
