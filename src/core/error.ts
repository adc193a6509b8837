import type { Advice, OptionUse } from "./advice.ts";

/** Stable identifiers of failures. The first three are the caller's usage; the rest are the data or the fit. */
export type ErrorCode =
  | "BAD_OPTION"
  | "BAD_FORMULA"
  | "BAD_USAGE"
  | "UNKNOWN_COLUMN"
  | "UNKNOWN_LEVEL"
  | "BAD_SHAPE"
  | "BAD_VALUE"
  | "BAD_FILE"
  | "BAD_MODEL"
  | "AMBIGUOUS"
  | "TOO_FEW_ROWS"
  | "LIMIT"
  | "DIVERGED"
  | "NOT_CONVERGED"
  | "NEEDS_ROWS"
  | "INCOMPATIBLE"
  | "SOURCE_CHANGED"
  | "UNSUPPORTED"
  | "IO"
  | "DATABASE"
  | "WORKER"
  | "ABORTED";

/** Where a fault is. Lines (of a text file) and rows (of anything else) count from 1. */
export interface Place {
  readonly file?: string;
  readonly line?: number;
  readonly row?: number;
  readonly column?: string;
}

export interface ErrorDetails {
  /** What to do about it, as a full sentence. */
  readonly remedy: string | Advice;
  readonly place?: Place;
  readonly value?: unknown;
  readonly cause?: unknown;
}

/** The one error that leastsq throws. Its message reads "place: problem. remedy". */
export class LeastsqError extends Error {
  override readonly name = "LeastsqError";
  readonly code: ErrorCode;
  readonly problem: string;
  readonly remedy: string;
  /** The options that the message names. `respell` writes them for another reader. */
  readonly options: readonly OptionUse[];
  readonly place: Place;
  readonly value: unknown;

  constructor(code: ErrorCode, fault: string | Advice, details: ErrorDetails) {
    const { place = {}, value, cause } = details;
    const parts = [fault, details.remedy].map(toAdvice);
    const [problem, remedy] = parts.map(({ text }) => text);
    const where = describePlace(place);
    super(`${where && `${where}: `}${problem} ${remedy}`, cause === undefined ? undefined : { cause });
    this.code = code;
    this.problem = problem;
    this.remedy = remedy;
    this.options = parts.flatMap(({ options }) => options);
    this.place = place;
    this.value = value;
  }
}

function toAdvice(text: string | Advice): Advice {
  return typeof text === "string" ? { text, options: [] } : text;
}

export function describePlace({ file, line, row, column }: Place): string {
  const parts = [
    file,
    line && `line ${line}`,
    row && `row ${row}`,
    column !== undefined && `column ${JSON.stringify(column)}`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** Stable identifiers of warnings. */
export type WarningCode =
  | "ALIASED"
  | "COMPACT_DATES"
  | "CONSTANT_RESPONSE"
  | "COVARIANCE_REPAIRED"
  | "FEW_CLUSTERS"
  | "GROUPS_NOT_FITTED"
  | "HEADER_GUESSED"
  | "INFINITE_VALUES"
  | "MISSING_DECLARED"
  | "MISSING_SPELLINGS"
  | "MONTH_LEVELS"
  | "NEARLY_ALIASED"
  | "NOT_CONVERGED"
  | "NO_RESIDUALS"
  | "NO_SCORES"
  | "NUMBERS_AS_LEVELS"
  | "NUMERIC_LEVELS"
  | "OUTSIDE_RANGE"
  | "PERFECT_FIT"
  | "ROWS_DROPPED"
  | "ROWS_SKIPPED"
  | "SHEET_CHOSEN"
  | "SIMILAR_LEVELS"
  | "TIME_GAPS"
  | "TIME_STEP"
  | "TOTALS_ROW"
  | "UNCENTRED_R_SQUARED"
  | "UNREADABLE_CELLS"
  | "WEAK_INSTRUMENTS"
  | "ZERO_WEIGHTS";

/** Something a reader of the result should know. It travels with the result, into every output. */
export interface Warning {
  readonly code: WarningCode;
  readonly message: string;
  /** The options that the message names, if any. */
  readonly options?: readonly OptionUse[];
}

export function warning(code: WarningCode, message: string | Advice): Warning {
  const { text, options } = toAdvice(message);
  return { code, message: text, ...(options.length > 0 && { options }) };
}
