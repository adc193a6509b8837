export { addRows, scratchBytes } from "./add";
export { describe, headerBytes, productAt, triangleBytes } from "./layout";
export { describeModel, solve, workBytes } from "./solve";

/** The first byte that the host may use. */
export function heapStart(): usize {
  return __heap_base;
}
