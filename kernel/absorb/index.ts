export { useGraph } from "./graph";
export { addCombined, addRows } from "./level-sums";
export { addProducts, addSmallProducts } from "./products";
export { settle, settleAlone } from "./settle";
export { multiply, start } from "./sweeps";
export { addScaled, dot, precondition } from "./vectors";
export { subtractEffects } from "./within";

/** The first byte that the host may use. */
export function heapStart(): usize {
  return __heap_base;
}
