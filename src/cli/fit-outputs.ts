import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { FitOptions } from "../api/options.ts";
import { countOf } from "../core/text.ts";
import { listFixedEffects } from "../model/absorbed-effects.ts";
import { Model } from "../model/model.ts";
import { checkOutputs, writeTogether } from "../node/output.ts";
import { csvLine, csvNumber } from "../output/csv-line.ts";
import type { Outcome } from "./fitting.ts";
import { withFlags } from "./spelling.ts";

const FIGURES = [
  "observed",
  "fitted",
  "residual",
  "leverage",
  "standardized",
  "studentized",
  "cooksDistance",
] as const;

export interface OutputFlags {
  readonly save?: string;
  readonly report?: string;
  readonly rows?: string;
  readonly fixedEffects?: string;
}

/** Runs `fit`, and writes the files that the flags ask for: all of them, or none. */
export function writeOutputs(
  inputs: readonly string[],
  { save, report, rows, fixedEffects }: OutputFlags,
  fit: (onRows: FitOptions["onRows"]) => Promise<Outcome>,
): Promise<Outcome> {
  checkOutputs(
    [save, report, rows, fixedEffects].filter((path) => path !== undefined),
    inputs,
  );
  return writeTogether(async (open) => {
    const outcome = await fit(rows === undefined ? undefined : rowWriter(() => open(rows)));
    if (report !== undefined) {
      const { renderReport } = await import("../output/report/index.ts");
      const page = renderReport(outcome, { data: nameOf(inputs), respell: withFlags });
      open(report)(page);
    }
    if (fixedEffects !== undefined) writeFixedEffects(outcome.model, open(fixedEffects));
    if (save !== undefined) open(save)(`${JSON.stringify(outcome.model)}\n`);
    return outcome;
  });
}

/** A report is passed on, so it names the files without the folders that they were in. */
function nameOf(inputs: readonly string[]): string | undefined {
  const names = inputs.map((path) => (path === "-" ? "standard input" : basename(path)));
  if (names.length > 3) return `${names[0]} and ${countOf(names.length - 1, "other file")}`;
  return names.join(", ") || undefined;
}

/** The file is opened late because, while one is open, Ctrl-C has to wait for a pause in the work. */
function rowWriter(open: () => (text: string) => void): FitOptions["onRows"] {
  let write: ((text: string) => void) | undefined;
  return (figures, firstRow) => {
    let text = write ? "" : `row,${FIGURES}\n`;
    const columns = FIGURES.map((name) => figures[name]);
    for (let index = 0; index < figures.observed.length; index++) {
      text += firstRow + index;
      for (const column of columns) text += `,${csvNumber(column[index])}`;
      text += "\n";
    }
    write ??= open();
    write(text);
    return setImmediate();
  };
}

function writeFixedEffects(model: Model, write: (text: string) => void): void {
  let text = "term,level,estimate,set\n";
  for (const { term, level, estimate, set } of listFixedEffects(Model.fitted(model))) {
    text += `${csvLine([term, level])},${csvNumber(estimate)},${set}\n`;
    if (text.length < 2 ** 16) continue;
    write(text);
    text = "";
  }
  write(text);
}
