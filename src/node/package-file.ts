import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The path of a file that ships in dist/. Undefined if a bundler has moved this code away from it. */
export function packageFile(name: string): string | undefined {
  // A bundle in CommonJS has no import.meta.
  const path = import.meta.url && join(dirname(fileURLToPath(import.meta.url)), name);
  return path && existsSync(path) ? path : undefined;
}
