import * as v from "valibot";
import { checksum } from "../core/checksum.ts";
import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import { Design } from "../design/design.ts";
import { checkWidth, compareStrata } from "../design/features.ts";
import { buildMatrix } from "../wasm/matrix.ts";
import { Summary, type SummaryContents } from "./summary.ts";

export const finite = () => v.pipe(v.number(), v.finite());
export const count = () => v.pipe(v.number(), v.safeInteger(), v.minValue(0));

function summarySchema() {
  const numbers = v.array(finite());
  const field = v.object({
    name: v.string(),
    type: v.picklist(["number", "date", "boolean", "text", "empty"]),
    incidental: v.optional(v.boolean()),
    na: v.optional(v.array(v.union([v.string(), finite()]))),
  });
  return v.object({
    design: v.object({
      formula: v.string(),
      fields: v.array(field),
      weights: v.optional(v.string()),
      cluster: v.optional(v.string()),
    }),
    n: count(),
    logWeights: finite(),
    extents: v.object({ min: numbers, max: numbers, mean: numbers }),
    frame: v.object({ shift: numbers, scale: v.array(v.pipe(finite(), v.gtValue(0))) }),
    cells: v.array(v.array(v.array(v.string()))),
    gram: v.array(numbers),
    omitted: v.object({ incomplete: count(), zeroWeight: count(), missing: v.array(count()) }),
    notes: v.array(v.object({ code: v.string(), message: v.string() })),
    parts: v.array(v.string()),
  });
}

/**
 * Reads a summary that was saved as JSON, given as text or already parsed.
 *
 * @example
 * loadSummary(JSON.stringify(summary)).add(newRows);
 */
export function loadSummary(saved: unknown): Summary {
  return new Summary(readSummary(saved));
}

export function readSummary(saved: unknown): SummaryContents {
  return readSaved(
    saved,
    "summary",
    summarySchema(),
    ({ design: spec, gram, omitted, notes, parts, cells: strata, ...rest }) => {
      const design = new Design(spec);
      const { sets, groups } = design.features;
      const { extents, frame } = rest;
      const sound =
        [extents.min, extents.max, extents.mean, frame.shift, frame.scale].every(
          ({ length }) => length === design.atoms.length,
        ) &&
        omitted.missing.length === design.inputs.length &&
        strata.length === sets.length &&
        strata.every((list, set) =>
          list.every(
            (labels, stratum) =>
              labels.length === sets[set].factors.length &&
              (stratum === 0 || compareStrata(list[stratum - 1], labels) < 0),
          ),
        ) &&
        gram.length === design.features.offsets(strata)[groups.length] &&
        gram.every((row, index) => row.length === 2 * (index + 1));
      if (!sound) throw damaged("summary", "its parts do not match its formula");
      checkWidth(gram.length);
      const matrix = buildMatrix(gram.length, gram.length, (row, column) => {
        const values = gram[Math.max(row, column)];
        const at = 2 * Math.min(row, column);
        return [values[at], values[at + 1]];
      });
      return { design, moments: { ...rest, strata, gram: matrix }, omitted, notes, parts };
    },
  );
}

type Kind = "model" | "summary";

export function damaged(kind: Kind, why: string, cause?: unknown): LeastsqError {
  return new LeastsqError("BAD_MODEL", `The saved ${kind} is damaged: ${why}.`, {
    remedy: `Restore it from a copy, or make the ${kind} again.`,
    cause,
  });
}

/** Checks a saved file's kind, version, shape and checksum, then builds what it holds. */
export function readSaved<Schema extends v.GenericSchema, Result>(
  saved: unknown,
  kind: Kind,
  schema: Schema,
  build: (data: v.InferOutput<Schema>) => Result,
): Result {
  try {
    const data = typeof saved === "string" && /^\s*(\{|$)/.test(saved) ? JSON.parse(saved) : saved;
    if (data?.format !== `leastsq-${kind}`) {
      const other = /^leastsq-(model|summary)$/.exec(String(data?.format))?.[1];
      throw new LeastsqError(
        "BAD_MODEL",
        `This is ${other ? `a saved ${other}, not a ${kind}` : `not a saved leastsq ${kind}`}.`,
        {
          remedy:
            kind === "model"
              ? "Write one with leastsq fit --save, or with JSON.stringify(model)."
              : "Write one with leastsq summarize, or with JSON.stringify(summary).",
        },
      );
    }
    if (typeof data.version === "number" && data.version > 1) {
      throw new LeastsqError(
        "BAD_MODEL",
        `This ${kind} has format version ${data.version}, from a newer leastsq.`,
        {
          value: data.version,
          remedy: "Upgrade leastsq to open it.",
        },
      );
    }
    if (data.version !== 1) throw damaged(kind, `its version is ${quote(data.version)}`);
    const parsed = v.safeParse(schema, data, { abortEarly: true });
    if (!parsed.success) throw damaged(kind, `${v.getDotPath(parsed.issues[0])} is missing or not valid`);
    if (checksum({ ...data, checksum: undefined }) !== data.checksum) {
      throw damaged(kind, "it was changed after it was saved");
    }
    return build(parsed.output);
  } catch (error) {
    if (error instanceof LeastsqError && error.code === "BAD_MODEL") throw error;
    const why = error instanceof SyntaxError ? "it is not complete JSON" : "its contents do not make a model";
    throw damaged(kind, why, error);
  }
}
