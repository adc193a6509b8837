// Each case names its contenders, ours first. `target` is how many times as fast as the fastest peer we aim to be.
import { ANALYSIS_CASES } from "./cases/analysis.js";
import { FILE_CASES } from "./cases/files.js";
import { MEMORY_CASES } from "./cases/memory.js";
import { PANEL_CASES } from "./cases/panels.js";
import { STREAM_CASES } from "./cases/streams.js";

/** Shown beside the others, but not among those that a target is measured against. */
export const ASIDE = ["numpy XᵀX", "simple-statistics' line"];

export const CASES = [...FILE_CASES, ...MEMORY_CASES, ...PANEL_CASES, ...ANALYSIS_CASES, ...STREAM_CASES];
