import { describe, expect, test } from "vitest";
import { Scanner } from "../../../src/wasm/scanner.ts";
import { seeded } from "../../support/random.js";
import { randomNumber } from "./generate.js";
import { readAll } from "./support.js";

const AS_NUMBERS = [{ field: 1, type: "number", as: "number" }];

async function read(cells, options) {
  const text = `i;x\n${cells.map((cell) => `1;${cell}\n`).join("")}`;
  return (await readAll(text, { decimal: ".", header: true, columns: AS_NUMBERS, ...options })).columns[0];
}

/** The cells that the kernel hands to JavaScript. */
function leftToJavaScript(cells) {
  const bytes = new TextEncoder().encode(cells.map((cell) => `1;${cell}\n`).join(""));
  const scanner = new Scanner();
  const start = scanner.reserve(bytes.length);
  scanner.bytes.set(bytes, start);
  scanner.select(start, start + bytes.length, ";");
  const scan = scanner.scan({ width: 2, columns: [{ field: 1, point: "." }], longestLine: 1000 });
  return Array.from(scan.columns[0].list, (row) => cells[row]);
}

describe("numbers equal Number()", () => {
  const random = seeded(1);
  const cells = Array.from({ length: 100_000 }, () => randomNumber(random));
  const wrong = (values) => cells.filter((cell, row) => !Object.is(values[row], Number(cell)));

  test.each([
    ["plain", (cell) => cell, {}],
    ["quoted", (cell) => `"${cell}"`, {}],
    ["padded", (cell) => `  ${cell} `, {}],
    ["with a decimal comma", (cell) => cell.replace(".", ","), { decimal: "," }],
  ])("%s", async (_, write, options) => {
    expect(wrong(await read(cells.map(write), options))).toEqual([]);
  });

  test("at the edges of the doubles", async () => {
    const edges = `-0 -0.0 0e999 5. .5 -.5e1 9007199254740993 9007199254740992.5 9999999999999999 1e22 1e23
      18439999999999999999 18446744073709551616 1.7976931348623157e308 1e309 2.2250738585072011e-308 5e-324 2e-324
      1e-307 1e288 1e00005 0.${"0".repeat(40)}1 9223372036854775807 1.00000000000000011102230246251565404`.split(
      /\s+/,
    );
    expect(await read(edges)).toEqual(edges.map(Number));
  });

  test("on either side of halfway between two doubles, at every power", async () => {
    const near = [];
    for (let exponent = -1070; exponent <= 970; exponent++) {
      const odd = 2n * BigInt(Math.floor((1 + random.uniform()) * 2 ** 52)) + 1n;
      const halfway = String(exponent < 0 ? odd * 5n ** BigInt(-exponent) : odd << BigInt(exponent));
      for (const length of [17, 19, 20, 21]) {
        const digits = halfway.slice(0, length);
        const power = halfway.length - digits.length + Math.min(exponent, 0);
        for (const step of [-1n, 0n, 1n]) near.push(`${BigInt(digits) + step}e${power}`);
      }
    }
    const values = await read(near);
    expect(near.filter((cell, row) => values[row] !== Number(cell))).toEqual([]);
  });

  test("for every length and place of the point", async () => {
    const all = [];
    for (let length = 1; length <= 21; length++) {
      const run = "987654321098765432109".slice(0, length);
      for (let point = 0; point <= length; point++) all.push(`${run.slice(0, point)}.${run.slice(point)}`);
      all.push(run);
    }
    const signed = all.flatMap((cell) => [cell, `-${cell}`]);
    expect(await read(signed)).toEqual(signed.map(Number));
  });
});

describe("the kernel", () => {
  test("reads nothing as a number that is not one", () => {
    const cells = [
      "",
      ...'- + . -. 1.2.3 1-2 --1 +-1 e5 1e 1e+ 1e5.0 1e5e1 12o3 0x10 1,5 1/2 1:2 "" 5" ٣'.split(" "),
      "1 2",
      ...["x", "-", ".", "e1", " "].map((flaw) => `1234567890.12${flaw}34567e1`),
    ];
    expect(leftToJavaScript(cells)).toEqual(cells);
  });

  test("reads nearly all 17-digit numbers itself", () => {
    const random = seeded(2);
    const cells = Array.from({ length: 10_000 }, () => String(random.normal() * 10 ** (8 * random.normal())));
    expect(leftToJavaScript(cells).length).toBeLessThan(50);
  });
});
