import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { lender } from "../../src/wasm/arena.ts";
import { binary } from "../../src/wasm/generated/algebra.ts";

test("nested calls share an arena, however large, and free what they reserve", () => {
  const withKernel = lender(binary);
  withKernel((arena) => {
    const address = arena.put([7]);
    const inner = withKernel((same) => same.reserve(5e6));
    expect(withKernel((same) => [same.view(address, 1)[0], same.reserve(1)])).toEqual([7, inner]);
  });
});

test("a process gets the kernel's memory back after a very wide fit", () => {
  const script = `
    import { fit } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)};
    const y = Float64Array.from({ length: 2700 }, (_, row) => Math.sin(row));
    fit({ y, g: Array.from(y, (_, row) => "g" + (row % 900)) }, "y ~ g");
    const before = process.memoryUsage().external;
    for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setTimeout(() => resolve(gc())));
    console.log(JSON.stringify([before, process.memoryUsage().external]));`;
  const flags = ["--expose-gc", "--input-type=module", "-e", script];
  const [before, after] = JSON.parse(execFileSync(process.execPath, flags, { encoding: "utf8" }));
  expect(before).toBeGreaterThan(50e6);
  expect(after).toBeLessThan(10e6);
});
