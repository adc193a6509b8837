import { binary } from "./generated/sums.ts";
import { instantiate } from "./instantiate.ts";

type Variable = { readonly value: number };

/** The exports of kernel/sums. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  readonly strip: Variable;
  readonly peak: Variable;
  addStrip(count: number): number;
}

/** The most numbers that `addStrip` takes. The kernel has the same constant. */
export const STRIP_LENGTH = 2048;

let loaded: { kernel: Kernel; strip: Float64Array } | undefined;

/** The sum of some numbers, and the largest of their absolute values. NaN counts as 0. */
export function addStrip(values: Float64Array): { sum: number; peak: number } {
  if (!loaded) {
    const kernel = instantiate<Kernel>(binary);
    loaded = { kernel, strip: new Float64Array(kernel.memory.buffer, kernel.strip.value, STRIP_LENGTH) };
  }
  const { kernel, strip } = loaded;
  strip.set(values);
  return { sum: kernel.addStrip(values.length), peak: kernel.peak.value };
}
