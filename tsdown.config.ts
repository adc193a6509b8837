import { defineConfig, type UserConfig } from "tsdown";
import { embedDecoders } from "./scripts/embed-decoders.js";
import { licenses } from "./scripts/licenses.js";

const library: UserConfig = {
  entry: {
    index: "src/index.ts",
    node: "src/node/index.ts",
    worker: "src/node/worker.ts",
    formats: "src/read/index.ts",
    course: "src/course/index.ts",
    plot: "src/output/plot/index.ts",
    charts: "src/output/plot/charts.ts",
    report: "src/output/report/index.ts",
    sql: "src/sql/index.ts",
  },
  // Chunks that browsers load must not import Node's modules.
  platform: "neutral",
  deps: { neverBundle: [/^node:/] },
  inputOptions: { resolve: { mainFields: ["module", "main"] } },
  dts: true,
  plugins: [embedDecoders(), licenses("licenses-library.txt")],
  logLevel: "error",
};

function rewrite(id: RegExp, handler: (code: string) => string) {
  return { name: `rewrite ${id}`, transform: { filter: { id }, handler } };
}

/** The command is built apart, to start quickly: CommonJS, with all that a plain fit runs in one file. */
const command: UserConfig = {
  entry: { cli: "src/cli/bin.ts", "cli-worker": "src/node/worker.ts" },
  format: "cjs",
  platform: "node",
  dts: false,
  logLevel: "error",
  minify: true,
  // Plot alone is hundreds of files.
  deps: { alwaysBundle: [/^linkedom/, "@observablehq/plot"] },
  plugins: [
    embedDecoders(),
    licenses("licenses-command.txt"),
    rewrite(/src.node.pool\.ts$/, (code) => code.replace("./worker.js", "./cli-worker.cjs")),
    // Until V8 has compiled it, the portable loop takes longer than a small fit.
    rewrite(
      /src.wasm.base64\.ts$/,
      () => 'export const decodeBase64 = (text) => Buffer.from(text, "base64");',
    ),
    // Commander loads child_process, and with it streams and sockets, for a feature that leastsq does not use.
    rewrite(/commander.lib.command\.js$/, (code) =>
      code
        .replace("const childProcess = require('node:child_process');", "")
        .replaceAll("childProcess.", "require('node:child_process')."),
    ),
  ],
  inputOptions: { preserveEntrySignatures: "allow-extension" },
  outputOptions: {
    // import() would start the loader of ES modules, which takes longer than a small fit.
    dynamicImportInCjs: false,
    chunkFileNames: "cli-[name]-[hash].cjs",
    codeSplitting: {
      groups: [
        { name: "engine", test: /src.(read.csv.piece-reader|accumulate.first-pass)\.ts$/, priority: 1 },
        { name: "start", test: /src.cli.start\.ts$/ },
      ],
    },
  },
};

export default defineConfig([library, command]);
