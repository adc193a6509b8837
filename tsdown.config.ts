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

const commonJs: UserConfig = { format: "cjs", platform: "node", dts: false, logLevel: "error" };

/** The command is built apart, to start quickly: CommonJS, with all that a plain fit runs in one file. */
const command: UserConfig = {
  ...commonJs,
  entry: { "cli-start": "src/cli/start.ts" },
  minify: true,
  // Plot alone is hundreds of files.
  deps: { alwaysBundle: [/^linkedom/, "@observablehq/plot"] },
  plugins: [
    embedDecoders(),
    licenses("licenses-command.txt"),
    {
      name: "ascii",
      // One other character would double the size of the source in memory, and the time to read it.
      generateBundle(_, { "cli-start.cjs": start }) {
        const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
        if (start.type === "chunk") start.code = start.code.replace(/[\u0080-\uffff]/g, escaped);
      },
    },
    {
      name: "check imports",
      // Rolldown gives such an import the exports of the entry, not those of the module.
      generateBundle(_, bundle) {
        for (const chunk of Object.values(bundle)) {
          if (chunk.type !== "chunk" || chunk.isEntry || !chunk.dynamicImports.includes("cli-start.cjs"))
            continue;
          this.error(`${chunk.fileName} must import what is in cli-start.cjs statically.`);
        }
      },
    },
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
    // Cached bytecode cannot call import().
    dynamicImportInCjs: false,
    chunkFileNames: "cli-[name]-[hash].cjs",
    codeSplitting: { groups: [{ name: "cli-start", test: /src.cli.start\.ts$/ }] },
  },
};

const build = JSON.stringify(Date.now().toString(36));
const launchers = [
  ["cli", "main"],
  ["cli-worker", "worker"],
].map(
  ([name, target]): UserConfig => ({
    ...commonJs,
    entry: { [name]: "src/cli/launch.ts" },
    define: { TARGET: JSON.stringify(target), BUILD: build },
  }),
);

export default defineConfig([library, command, ...launchers]);
