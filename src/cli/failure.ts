import { CommanderError } from "commander";
import { type ErrorCode, LeastsqError } from "../core/error.ts";
import { flagOf, withFlags } from "./spelling.ts";
import { printMessage } from "./terminal.ts";

const USAGE_CODES: readonly ErrorCode[] = ["BAD_OPTION", "BAD_FORMULA", "BAD_USAGE"];

export function usage(problem: string, remedy: string): LeastsqError {
  return new LeastsqError("BAD_USAGE", problem, { remedy });
}

/** Prints one message for what went wrong, and gives the exit status. */
export function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof LeastsqError)) {
    printMessage(`error: ${error instanceof Error ? error.message : String(error)}`);
    return 1;
  }
  // The reader of the output has gone, as `head` does once it has enough.
  const cause = error.cause as NodeJS.ErrnoException | undefined;
  if (error.place.file === "standard output" && cause?.code === "EPIPE") return 0;
  printMessage(`error: ${spellAsFlag(withFlags(error))}`);
  if (error.code === "ABORTED") return 130;
  return USAGE_CODES.includes(error.code) ? 2 : 1;
}

/** "The option l1Ratio is 3." becomes "The option --l1-ratio is 3." */
function spellAsFlag(message: string): string {
  return message.replace(/(?<=^(?:The|A θ in the) option )\w+/, flagOf);
}
