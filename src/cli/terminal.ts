import { fstatSync } from "node:fs";
import type { Warning } from "../core/error.ts";
import { printable } from "../core/text.ts";
import { ioError } from "../node/io-error.ts";
import { openSink, type Piece } from "../node/sink.ts";
import { maskPasswords } from "../sql/passwords.ts";
import { withFlags } from "./spelling.ts";

export const STANDARD_OUTPUT = "/dev/stdout";

/** Writes to stdout, and returns once the system has every byte, so nothing is lost at exit. */
export function print(content: Piece): void {
  try {
    // Setting up `process.stdout` takes longer than a small fit, but only it gets Unicode to a Windows console.
    if (process.platform === "win32" && process.stdout.isTTY) process.stdout.write(content);
    else openSink(STANDARD_OUTPUT).write(content);
  } catch (error) {
    throw ioError(error, "written", "standard output");
  }
}

/** Output for other programs, which holds users' text as it is. On a terminal, control characters are escaped. */
export function printData(content: Piece): void {
  print(fstatSync(1).isCharacterDevice() ? printableLines(Buffer.from(content).toString()) : content);
}

export function printJson(value: unknown): void {
  // JSON leaves DEL and the C1 controls bare; the escapes of `printable` are JSON's own.
  print(`${printableLines(JSON.stringify(value, null, 2))}\n`);
}

/** Writes one message to stderr. `console` ignores a closed stream, where nobody is left to tell. */
export function printMessage(text: string): void {
  // A database's address that was typed in the wrong place comes back in the complaint.
  console.error("%s", printableLines(maskPasswords(text)));
}

export function printWarnings(warnings: readonly Warning[]): void {
  for (const warning of warnings) printMessage(`warning: ${withFlags(warning)}`);
}

/** As `printable`, but line ends and tabs stay. */
export function printableLines(text: string): string {
  return text.replace(/[^\n\t]+/g, printable);
}
