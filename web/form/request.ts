// What the state asks for. The fit and the shown command are both made from this.
import { quoteName } from "leastsq";
import type { State } from "../state.ts";
import type { FitRequest, Outline } from "../work/protocol.ts";
import { type Entries, MODEL_FIELDS, optionsFrom, READING_FIELDS } from "./fields.ts";

/** With more predictors than this, all of them are written as a dot. */
const MOST_LISTED = 8;

export function requestOf(state: State): FitRequest {
  const { penalty, lambda = "cv", ...options } = optionsFrom(MODEL_FIELDS, state.entries);
  return {
    files: state.files,
    reading: optionsFrom(READING_FIELDS, state.entries),
    formula: formulaOf(state).trim() || undefined,
    options: penalty ? { [String(penalty)]: lambda, ...options } : options,
  };
}

export function isSameReading(one: FitRequest | undefined, other: FitRequest): boolean {
  return one?.files === other.files && JSON.stringify(one.reading) === JSON.stringify(other.reading);
}

export function isSameRequest(one: FitRequest | undefined, other: FitRequest): boolean {
  return isSameReading(one, other) && JSON.stringify(one) === JSON.stringify(other);
}

/** Whether there is a result, and every field says what it was fitted with. */
export function isCurrent(state: State): boolean {
  return isSameRequest(state.fit?.request, requestOf(state));
}

export function usableColumns(outline: Outline | undefined): Outline["fields"] {
  return outline?.fields.filter(({ type, incidental }) => type !== "empty" && !incidental) ?? [];
}

/** The columns that an option gives a role to. A dot in the formula leaves them out. */
export function reservedColumns({ weights, frequency, time, panel, cluster, by }: Entries): string[] {
  return [weights, frequency, time, panel, cluster, by].flatMap((entry) => entry || []);
}

/** The formula as edited, or else the last column of numbers on all the others. */
export function formulaOf({ entries, outline }: State): string {
  if (entries.formula !== undefined) return entries.formula;
  const reserved = reservedColumns(entries);
  const free = usableColumns(outline).filter(({ name }) => !reserved.includes(name));
  const response = free.findLast(({ type }) => type === "number");
  // With no formula the library says what is wrong with such a table.
  if (!response || usableColumns(outline).length < 2) return "";
  const predictors = free.filter((column) => column !== response).map(({ name }) => quoteName(name));
  const hasEmpty = outline?.fields.some(({ type }) => type === "empty");
  const right = predictors.length > MOST_LISTED && !hasEmpty ? "." : predictors.join(" + ");
  return `${quoteName(response.name)} ~ ${right || "1"}`;
}

export function describeFiles(files: readonly File[]): string {
  return files[0].name + (files.length > 1 ? ` and ${files.length - 1} more` : "");
}
