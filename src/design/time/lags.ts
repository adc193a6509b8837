// Lags are taken before anything else looks at the rows: one pass puts the rows in order of time, and later passes
// find each lag beside its row, as if it were a column of the data.

import { describePlace, LeastsqError, type Place } from "../../core/error.ts";
import { findField } from "../../data/fields.ts";
import { keyPart } from "../../data/keys.ts";
import type { Batch, Column, ColumnRequest, Field, LabelColumn } from "../../data/source.ts";
import type { AnySource, Plan } from "../../run/pass.ts";
import { SortedSpool } from "../../run/spool.ts";
import { pickColumn } from "../load-batch.ts";
import { laggedSource } from "./lagged-source.ts";
import { LAGGED, matchLags, ROW, VALUES } from "./match.ts";
import type { TimeStep } from "./step.ts";
import { Timeline } from "./timeline.ts";

export interface LagRequest {
  /** Each becomes the field `name`: the column's value `steps` earlier, or later if they are negative. */
  readonly lags: readonly { readonly name: string; readonly column: string; readonly steps: number }[];
  readonly time?: string;
  /** The columns that tell the units apart. */
  readonly panel?: readonly string[];
  /** For new rows: the fit's step of time. */
  readonly step?: TimeStep;
  /** For new rows: the fit's fields, so that the columns are read as they were then. */
  readonly like?: readonly Field[];
}

export const LAG_IN_GAP = "A lag or lead that falls in a gap is missing.";

const BATCH_ROWS = 16_384;

/** The source with a further field for each lag, and the step of time that was used. */
export function* planLags<Kind extends AnySource>(
  source: Kind,
  { lags, time, panel = [], step: known, like = [] }: LagRequest,
): Plan<{ source: Kind; step?: TimeStep }> {
  if (lags.length === 0) return { source };
  const want = (name: string, as?: ColumnRequest["as"]): ColumnRequest => {
    const field = findField(source.fields, name);
    const fitted = like.find((other) => other.name === name);
    const { type } = fitted ?? source.fields[field];
    const read = as ?? (type === "text" ? "label" : "number");
    return { field, type: type === "empty" ? "number" : type, as: read, like: fitted };
  };
  const values = lags.map(({ column }) => want(column));
  const units = panel.map((name) => want(name, "key"));
  const times = time === undefined ? [] : [want(time, "number")];
  const { createStore } = source;
  const timeField = time === undefined ? undefined : { name: time, type: times[0].type };
  const timeline = new Timeline({ time: timeField, panel, createStore }, 1 + lags.length);
  const { width } = timeline.records;
  const labels = new Map<string, number>();
  let rows = 0;

  yield {
    source,
    request: { columns: [...values, ...units, ...times], batchRows: BATCH_ROWS, again: true },
    task: { run: (batch) => gather(batch, lags.length, panel.length, time) },
    take(part: ReturnType<typeof gather>) {
      const { records } = part;
      for (let at = ROW; at < records.length; at += width) records[at] += rows;
      part.labels.forEach((own, lag) => {
        if (!own) return;
        const codes = own.map((label) => labels.get(label) ?? labels.set(label, labels.size).size - 1);
        for (let at = VALUES + lag; at < records.length; at += width) records[at] = codes[records[at]] ?? NaN;
      });
      timeline.add(records, part.key, part.times);
      rows += part.length;
    },
  };

  const step = known ?? timeline.findStep();
  const records = new SortedSpool(LAGGED + lags.length, createStore);
  const steps = lags.map((lag) => lag.steps);
  const { neighbours, near, gaps, repeat } = matchLags(timeline.records, steps, step, records);
  timeline.records.close();
  if (repeat) {
    const [first, second] = yield* planPlaces(source, repeat.rows, times);
    const other = describePlace({ ...first, file: first.file === second.file ? undefined : first.file });
    throw timeline.repeated(repeat.unit, repeat.times[0], repeat.times[1], `, here and at ${other}`, second);
  }
  const reach = Math.max(...steps.map(Math.abs));
  if (!known && reach > 0 && neighbours > 0 && near === 0) throw timeline.scattered(step, reach);
  const texts = [...labels.keys()];
  const table = {
    fields: lags.map(({ name }, lag): Field => ({ name, type: values[lag].type, incidental: true })),
    records,
    rows,
    labelOf: (code: number) => texts[code],
    warnings: timeline.warnings(step, gaps, LAG_IN_GAP),
  };
  return { source: laggedSource(source, table), step };
}

/** The timeline's records for those of a batch's rows that have a unit and a time. */
function gather(batch: Batch, lags: number, keys: number, time: string | undefined) {
  const placed = placedRows(batch.columns.slice(lags), batch.length);
  const columns = batch.columns.map((column) =>
    placed.length < batch.length ? pickColumn(column, placed) : column,
  );
  const width = VALUES + lags;
  const records = new Float64Array(placed.length * width);
  for (let row = 0; row < placed.length; row++) records[row * width + ROW] = placed[row];
  columns.slice(0, lags).forEach((column, lag) => {
    const values = "codes" in column ? column.codes : column;
    for (let row = 0; row < placed.length; row++) records[row * width + VALUES + lag] = values[row];
  });
  const times = (columns[lags + keys] as Float64Array | undefined)?.slice();
  const endless = times ? Math.max(times.indexOf(Infinity), times.indexOf(-Infinity)) : -1;
  if (endless >= 0) {
    throw new LeastsqError("BAD_VALUE", "The time is infinite.", {
      place: { ...batch.locate(placed[endless]), column: time },
      remedy: "Correct it, or leave the cell empty to drop the row.",
    });
  }
  return {
    length: batch.length,
    records,
    labels: columns.slice(0, lags).map((column) => (column as Partial<LabelColumn>).labels),
    key: keyPart(columns.slice(lags, lags + keys)),
    times,
  };
}

function placedRows(columns: readonly Column[], length: number): Int32Array {
  const missing = new Uint8Array(length);
  for (const column of columns) {
    if ("codes" in column) for (let row = 0; row < length; row++) missing[row] |= +(column.codes[row] < 0);
    else for (let row = 0; row < length; row++) missing[row] |= +Number.isNaN(column[row]);
  }
  const rows = new Int32Array(length);
  let count = 0;
  for (let row = 0; row < length; row++) if (!missing[row]) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Reads the source again to find where some rows are, which would be too slow to note for every row. */
function* planPlaces(source: AnySource, rows: readonly number[], columns: ColumnRequest[]): Plan<Place[]> {
  const places: Place[] = [];
  let start = 0;
  const run = (batch: Batch) => {
    rows.forEach((row, index) => {
      if (row >= start && row < start + batch.length) places[index] = batch.locate(row - start);
    });
    start += batch.length;
  };
  yield { source, request: { columns, batchRows: BATCH_ROWS }, task: { run }, take() {} };
  return places;
}
