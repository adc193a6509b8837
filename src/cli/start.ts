// All that a plain fit runs, on either kind of thread, so that it is one file with one cache of bytecode.
export * as delimited from "../read/csv/open.ts";
export * as fit from "./fit.ts";
export { main } from "./main.ts";

export const worker = () => import("../node/worker.ts");
