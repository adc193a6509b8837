// The forms of `fit` that give a line for each group or window, in place of one model.
import { GROUP_RULES, type GroupOptions, planFitBy } from "../api/groups.ts";
import { ROLLING_RULES, type RollingOptions } from "../api/rolling.ts";
import { checkOptions, pickOptions } from "../core/options.ts";
import { READ_RULES } from "../data/read-options.ts";
import { groupCsv, groupJson, groupText } from "../output/group-table.ts";
import { writeRollingFits } from "../output/rolling-lines.ts";
import { carryOut } from "../run/pass.ts";
import type { DatabaseFlags } from "./database/flags.ts";
import { usage } from "./failure.ts";
import { fitOptions, refuseAdditions } from "./fitting.ts";
import type { ModelFlags } from "./flags.ts";
import { isSummaryFile, withSource } from "./inputs.ts";
import { flagOf } from "./spelling.ts";
import { print, printData, printWarnings } from "./terminal.ts";

export interface EachFlags extends ModelFlags, DatabaseFlags {
  readonly by?: readonly string[];
  readonly window?: number;
  readonly format?: string;
  readonly json?: boolean;
}

export async function fitGroups(paths: readonly string[], flags: EachFlags): Promise<void> {
  const { json, format = "text" } = flags;
  checkFlags(
    paths,
    flags,
    "--by",
    [...Object.keys(GROUP_RULES), "json", "db", "table", "where"],
    ["text", "csv"],
  );
  if (!json) refuseAdditions(flags, "A table of groups", "fit one group with --subset");
  fitOptions(flags);
  const options = pickOptions(flags as GroupOptions, GROUP_RULES);
  const fits = await (flags.db === undefined
    ? withSource(paths, flags, (source) => carryOut(planFitBy(source, flags.formula, options)))
    : (await import("./database.ts")).fitDatabaseBy(paths, flags, options));
  if (json) for (const piece of groupJson(fits)) printData(piece);
  else if (format === "csv") for (const piece of groupCsv(fits)) printData(piece);
  else print(`${groupText(fits).trimEnd()}\n`);
  printWarnings(fits.warnings);
}

export async function fitWindows(paths: readonly string[], flags: EachFlags): Promise<void> {
  checkFlags(paths, flags, "--window", Object.keys(ROLLING_RULES), ["csv"]);
  const options = pickOptions(flags as RollingOptions, ROLLING_RULES);
  checkOptions(options, ROLLING_RULES);
  const notes = await withSource(
    paths,
    flags,
    async (source) => {
      await writeRollingFits(source, flags.formula, options, printData);
      return source.warnings();
    },
    { quiet: true },
  );
  printWarnings(notes);
}

function checkFlags(
  paths: readonly string[],
  flags: EachFlags,
  form: string,
  taken: readonly string[],
  formats: readonly string[],
): void {
  const known = [...taken, ...Object.keys(READ_RULES), "formula", "threads", "format"];
  const other = Object.keys(flags).find((name) => !known.includes(name));
  if (other)
    throw usage(
      `${flagOf(other)} does not go with ${form}, which makes many fits.`,
      "Leave out one of them.",
    );
  if (flags.format !== undefined && (flags.json || !formats.includes(flags.format))) {
    const given = flags.json ? "--json" : form;
    throw usage(
      `--format ${flags.format} does not go with ${given}.`,
      `With ${form}, the format is ${formats.join(" or ")}.`,
    );
  }
  if (paths.some(isSummaryFile))
    throw usage(`${form} needs the rows, and a summary holds none.`, "Pass the data files.");
}
