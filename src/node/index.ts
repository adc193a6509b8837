export type { ReadOptions } from "../data/read-options.ts";
export type { Progress } from "../read/several.ts";
export { type FileOptions, openFiles } from "./files.ts";
export * from "./fit.ts";
export { fitRows } from "./fit-rows.ts";
export { readModel, saveModel } from "./model-file.ts";
export type { FileInput } from "./origins.ts";
export { type PngOptions, toPng } from "./png.ts";
