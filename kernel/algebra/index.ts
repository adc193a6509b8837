export { blockBytes, describe } from "./block";
export { gather, innerProduct, markMissing, measure } from "./columns";
export { evaluate } from "./descent";
export { factor, inflation } from "./factor";
export { fold } from "./fold";
export { combineRows, transpose } from "./matrix";
export { combine, project, scatter } from "./rows";

/** The first byte that the host may use. */
export function heapStart(): usize {
  return __heap_base;
}
