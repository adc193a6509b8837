// The first pass, as queries: all that a fit with classical errors needs of a table.
import { LevelAccumulator } from "../accumulate/levels/accumulator.ts";
import type { SummaryContents } from "../accumulate/summary.ts";
import { draftFor, type Wanted } from "../design/choose.ts";
import { chooseFrame } from "../design/frame.ts";
import { stepConstant } from "../design/prepare.ts";
import { buildMatrix } from "../wasm/matrix.ts";
import { weightedColumns } from "./columns.ts";
import type { CombinationProducts } from "./combination-products.ts";
import { queryGram } from "./gram.ts";
import { checkSets, planGroupings } from "./groupings.ts";
import { withLags } from "./lags.ts";
import { queryAbsorbed } from "./level-sums.ts";
import { queryStrata, type Spellings } from "./levels.ts";
import type { Layout } from "./products.ts";
import { Scan } from "./scan.ts";
import { queryStatistics } from "./statistics.ts";
import { surveyRows } from "./survey.ts";
import { designFields, type OpenTable } from "./table.ts";

/** A table's summary, with what later queries on the same rows need. */
export interface Summarized {
  readonly contents: SummaryContents;
  readonly layout: Layout;
  readonly spellings: Spellings;
  /** Set where they give the clustered errors. */
  readonly products?: CombinationProducts;
}

export function draftOn(table: OpenTable, wanted: Omit<Wanted, "fields">) {
  const design = draftFor({ ...wanted, fields: designFields(table) });
  checkSets(design.features);
  return design;
}

/** The design, once its lags are taken and the means, knots and breaks that it needs are found. */
async function prepareScan(given: OpenTable, wanted: Omit<Wanted, "fields">) {
  let constants: Wanted["constants"];
  const learn = (more: Wanted["constants"]) => {
    constants = { ...constants, ...more };
    return draftOn(given, { ...wanted, constants });
  };
  let design = draftOn(given, wanted);
  const { table, step, warnings } = await withLags(given, design);
  if (step) design = learn(stepConstant(step));
  while (design.wanted.length > 0) design = learn(await queryStatistics(table, design));
  return { scan: new Scan(table, design), warnings };
}

export async function summarizeTable(table: OpenTable, wanted: Omit<Wanted, "fields">): Promise<Summarized> {
  const { scan, warnings: timeNotes } = await prepareScan(table, wanted);
  const { design } = scan;
  const { features } = design;
  const { strata, spellings, warnings } = await queryStrata(scan);
  const { fingerprint, n, extents, omitted, logWeights } = await surveyRows(scan);
  const frame = chooseFrame(extents, design.weights !== undefined);
  const layout = { scan, fingerprint, strata, groupings: planGroupings(features, strata) };
  const basis = { n, logWeights, extents, frame, strata };

  const querySums = async (): Promise<
    Pick<SummaryContents, "moments" | "levels"> & Pick<Summarized, "products">
  > => {
    if (n === 0) {
      const size = features.offsets(strata)[features.families.length];
      const moments = { ...basis, gram: buildMatrix(size, size, () => [0, 0]) };
      return {
        moments,
        levels: design.absorbed.length > 0 ? new LevelAccumulator(design).total(moments) : undefined,
      };
    }
    const { columns, unit } = weightedColumns(scan, fingerprint.n, extents, frame);
    if (design.absorbed.length > 0) return queryAbsorbed(layout, basis, columns, unit);
    return { moments: { ...basis, gram: await queryGram(layout, columns, unit) } };
  };
  const { products, ...sums } = await querySums();
  return {
    products,
    contents: { design, ...sums, omitted, notes: [...warnings, ...timeNotes] },
    layout,
    spellings,
  };
}
