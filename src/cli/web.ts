import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { LeastsqError } from "../core/error.ts";
import { checkOptions, isText, isWhole } from "../core/options.ts";
import { printable } from "../core/text.ts";
import { ioError } from "../node/io-error.ts";
import { usage } from "./failure.ts";
import { addExamples, parseNumber } from "./flags.ts";
import { createPageServer, readFiles } from "./page-server.ts";
import { print, printMessage } from "./terminal.ts";

interface WebFlags {
  readonly port?: number;
  readonly out?: string;
}

export function define(command: Command): void {
  command
    .description("Serve the browser page to this computer alone, or copy it for hosting.")
    .option("--port <n>", "the port on 127.0.0.1 (default: any free one)", parseNumber)
    .option("-o, --out <folder>", "copy the page's files to a new or empty folder, and serve nothing")
    .action(run);
  addExamples(command, ["web", "web --port 8080", "web --out site"]);
}

async function run(flags: WebFlags): Promise<void> {
  checkOptions(flags, { port: isWhole(0, 65_535), out: isText });
  const { port, out } = flags;
  if (out !== undefined && port !== undefined) throw usage("--out serves nothing.", "Leave out --port.");
  // The build puts the page beside the command's own files.
  const page = fileURLToPath(new URL("web", import.meta.url));
  if (!existsSync(page)) {
    throw new LeastsqError("IO", "This build has no page.", {
      remedy: "Run npm run build.",
    });
  }
  if (out === undefined) await serve(page, port ?? 0);
  else copy(page, out);
}

async function serve(page: string, port: number): Promise<void> {
  const server = createPageServer(page).listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const state = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new LeastsqError("IO", `Port ${port} ${state}.`, {
      remedy: "Give another with --port, or leave it out to take any free one.",
      cause,
    });
  }
  print(`http://127.0.0.1:${(server.address() as AddressInfo).port}/\n`);
  printMessage("Open that address in a browser. Press Ctrl-C to stop.");
}

function copy(page: string, folder: string): void {
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      throw new LeastsqError("IO", "The folder is not empty, and the page could replace files in it.", {
        remedy: "Name a new or empty folder.",
        place: { file: folder },
      });
    }
    // Not cpSync, which would pass on the modes of a read-only installation.
    for (const [path, bytes] of readFiles(page)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), bytes);
    }
  } catch (error) {
    throw ioError(error, "written", folder);
  }
  printMessage(`The page is in ${printable(folder)}. Any static host can serve it.`);
}
