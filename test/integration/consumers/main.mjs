// For Node, Bun and Deno. The arguments are Parquet files.
import { readFileSync } from "node:fs";
import process from "node:process";
import { answers } from "./portable.mjs";

console.log(JSON.stringify(await answers(process.argv.slice(2).map((path) => readFileSync(path)))));
