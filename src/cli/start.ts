// All that a plain fit runs, so that the build puts it in one file, which loads sooner than many.
export * as delimited from "../read/csv/open.ts";
export * as fit from "./fit.ts";
export { main } from "./main.ts";
