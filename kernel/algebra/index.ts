export { blockBytes, describe } from "./block";
export { cholesky, inflation } from "./cholesky";
export { gather, innerProduct, markMissing, measure } from "./columns";
export { combine } from "./combine";
export { evaluate } from "./descent";
export { binBytes } from "./families";
export { innerProducts } from "./gram";
export { combineRows, transpose } from "./matrix";
export { project } from "./project";
export { residualProducts } from "./residual";
export * from "./scatter";

/** The first byte that the host may use. */
export function heapStart(): usize {
  return __heap_base;
}
