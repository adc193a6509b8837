import * as v from "valibot";
import { checksum } from "../../core/checksum.ts";
import { LeastsqError } from "../../core/error.ts";
import { quote } from "../../core/text.ts";

const VERSION = 2;

type Kind = "model" | "summary";

export const finite = () => v.pipe(v.number(), v.finite());
export const count = () => v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export function damaged(kind: Kind, why: string, cause?: unknown): LeastsqError {
  return new LeastsqError("BAD_MODEL", `The saved ${kind} is damaged: ${why}.`, {
    remedy: `Restore it from a copy, or make the ${kind} again.`,
    cause,
  });
}

export function parseSaved<Schema extends v.GenericSchema>(
  kind: Kind,
  schema: Schema,
  data: unknown,
): v.InferOutput<Schema> {
  const parsed = v.safeParse(schema, data, { abortEarly: true });
  if (parsed.success) return parsed.output;
  throw damaged(kind, `${v.getDotPath(parsed.issues[0])} is missing or not valid`);
}

/** Checks a saved file's kind, version and checksum, then has `build` make what it holds. */
export function readSaved<Result>(
  saved: unknown,
  kind: Kind,
  build: (data: { readonly version: number }) => Result,
): Result {
  try {
    const data = typeof saved === "string" && /^\s*(\{|$)/.test(saved) ? JSON.parse(saved) : saved;
    checkKind(data?.format, kind);
    if (typeof data.version === "number" && data.version > VERSION) {
      const problem = `This ${kind} has format version ${data.version}, from a newer leastsq.`;
      throw new LeastsqError("BAD_MODEL", problem, {
        value: data.version,
        remedy: "Upgrade leastsq to open it.",
      });
    }
    if (data.version !== 1 && data.version !== VERSION)
      throw damaged(kind, `its version is ${quote(data.version)}`);
    if (checksum({ ...data, checksum: undefined }) !== data.checksum) {
      throw damaged(kind, "it was changed after it was saved");
    }
    return build(data);
  } catch (error) {
    // What this machine cannot do is no fault of the file.
    if (error instanceof LeastsqError && ["BAD_MODEL", "UNSUPPORTED"].includes(error.code)) throw error;
    const why = error instanceof SyntaxError ? "it is not complete JSON" : "its contents do not make a model";
    throw damaged(kind, why, error);
  }
}

function checkKind(format: unknown, kind: Kind): void {
  if (format === `leastsq-${kind}`) return;
  const other = /^leastsq-(model|summary)$/.exec(String(format))?.[1];
  const problem = `This is ${other ? `a saved ${other}, not a ${kind}` : `not a saved leastsq ${kind}`}.`;
  const command = kind === "model" ? "fit --save" : "summarize";
  throw new LeastsqError("BAD_MODEL", problem, {
    remedy: `Write one with leastsq ${command}, or with JSON.stringify(${kind}).`,
  });
}
