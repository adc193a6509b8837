// For models that need more than a group's products, each group's rows become a source of their own.

import { LIMITS } from "../../core/limits.ts";
import { countOf, formatCount, quoteList } from "../../core/text.ts";
import { findField } from "../../data/fields.ts";
import { KeyIndex, type KeyPart, keyPart } from "../../data/keys.ts";
import type { Batch, ColumnRequest, Field, SyncSource } from "../../data/source.ts";
import type { Design } from "../../design/design.ts";
import { selectRows } from "../../design/subset.ts";
import type { AnySource, Plan } from "../../run/pass.ts";
import { tooManyGroups } from "../groups.ts";
import { Counts, groupInputs, groupsOfRows, rowsWhere } from "./dropped.ts";
import { HeldRows, placeOf } from "./held-rows.ts";

export type HoldingLimits = Readonly<Record<"heldGroups" | "heldGroupValues" | "heldValues", number>>;

const BATCH_ROWS = 16_384;

/**
 * Gives `use` each group's rows, in their order. One pass finds the groups. Each further pass holds the used columns of
 * as many groups as fit in a fixed amount of memory. `design` may still lack its lags and constants.
 */
export function* holdGroups(
  design: Design,
  source: AnySource,
  use: (group: number, rows: SyncSource) => void,
  limits: HoldingLimits = LIMITS,
): Plan<{ groups: KeyIndex; ungrouped: number }> {
  const columns = columnsToHold(design, source.fields);
  const names = groupInputs(design).map((input) => design.inputs[input].name);
  const keyPlaces = names.map((name) =>
    placeOf(columns, { field: findField(source.fields, name), as: "key" }),
  );
  // A subset can be applied here unless the design depends on other rows. Each group's fit applies it in any case.
  const subset = design.lags.length + design.wanted.length === 0 ? design.subset : undefined;
  const request = { columns, batchRows: BATCH_ROWS, tolerant: subset !== undefined, again: true };

  const problem = `There are more than ${countOf(limits.heldGroups, "group")}, the most for anything but least squares with classical errors.`;
  const groups = new KeyIndex(names.length, {
    most: limits.heldGroups,
    exceeded: () => tooManyGroups(design, problem),
  });
  const sizes = new Counts();
  let ungrouped = 0;
  const list = (batch: Batch) => {
    const truths = subset && selectRows(subset, design.inputs, batch).truths;
    const keys = keyPlaces.map((place) => batch.columns[place]);
    return {
      ...groupsOfRows(
        keys,
        rowsWhere(batch.length, (row) => truths?.[row] !== 0),
      ),
      all: keyPart(keys),
    };
  };
  yield {
    source,
    request,
    task: { run: list },
    take(part: ReturnType<typeof list>) {
      groups.add(part.groups);
      sizes.add(groups.find(part.all).filter((code) => code >= 0));
      ungrouped += part.ungrouped;
    },
  };

  const valuesOf = (group: number) => sizes.of(group) * (columns.length + 2);
  for (let group = 0; group < groups.count; group++) {
    if (valuesOf(group) <= limits.heldGroupValues) continue;
    const size = `${formatCount(sizes.of(group))} rows, too many to hold for this kind of fit`;
    throw tooManyGroups(
      design,
      `The group ${quoteList(groups.labels(group))} has ${size}.`,
      "Fit it on its own, as a subset.",
    );
  }
  // The columns that make the groups are no predictors of `.`.
  const fields = source.fields.map((field) =>
    names.includes(field.name) ? { ...field, incidental: true } : field,
  );
  for (let first = 0, end = 0; first < groups.count; first = end) {
    let values = valuesOf(end++);
    while (end < groups.count && values + valuesOf(end) <= limits.heldValues) values += valuesOf(end++);
    const held = new HeldRows(fields, columns);
    const take = (part: KeyPart) =>
      held.add(part, groups.find(keyPlaces.map((place) => part[place])), first, end);
    yield { source, request, task: { run: (batch) => keyPart(batch.columns) }, take };
    for (const [place, rows] of held.sources(end - first)) use(first + place, rows);
  }
  return { groups, ungrouped };
}

/** The design's inputs, with the column that a lag is taken from in place of the lag. */
function columnsToHold(design: Design, fields: readonly Field[]): ColumnRequest[] {
  if (design.lags.length === 0) return design.request(fields);
  const inputs = design.inputs.filter((input) => !design.lags.some(({ name }) => name === input.name));
  const lagged = design.lags.map(({ column }): ColumnRequest => {
    const field = findField(fields, column);
    const { type } = fields[field];
    return { field, type: type === "empty" ? "number" : type, as: type === "text" ? "label" : "number" };
  });
  return [...design.request(fields, inputs), ...lagged];
}
