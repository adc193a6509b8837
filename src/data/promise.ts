import { LeastsqError } from "../core/error.ts";

/** `subject` begins the message, as in "The data". */
export function refusePromise(value: unknown, subject: string): void {
  if (typeof (value as Partial<PromiseLike<unknown>> | null)?.then !== "function") return;
  throw new LeastsqError("BAD_SHAPE", `${subject} is a Promise.`, { remedy: "Put await before it." });
}
