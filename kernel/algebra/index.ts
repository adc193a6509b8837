export { blockBytes, describe } from "./block";
export { cholesky, inflation } from "./cholesky";
export { gather, innerProduct, markMissing, measure } from "./columns";
export { evaluate } from "./descent";
export { innerProducts } from "./gram";
export { combineRows, transpose } from "./matrix";
export { combine, project } from "./per-row";
export * from "./scatter";

/** The first byte that the host may use. */
export function heapStart(): usize {
  return __heap_base;
}
