import { resolve } from "node:path";
import { defineConfig, type TsdownPlugin, type UserConfig } from "tsdown";
import { licenses } from "./scripts/licenses.js";
import { chunksFrom, quickStart } from "./scripts/quick-start.js";
import { embedWebAssembly, importWebAssembly } from "./scripts/webassembly.js";

const PORTABLE = {
  index: "src/index.ts",
  formats: "src/read/index.ts",
  course: "src/course/index.ts",
  plot: "src/output/plot/index.ts",
  charts: "src/output/plot/charts.ts",
  report: "src/output/report/index.ts",
  sql: "src/sql/index.ts",
};
const ENTRIES = { ...PORTABLE, node: "src/node/index.ts" };

const FONTS = ["ttf/DejaVuSans.ttf", "ttf/DejaVuSans-Bold.ttf", "LICENSE"];

const shared: UserConfig = {
  // Chunks that browsers load must not import Node's modules.
  platform: "neutral",
  deps: { neverBundle: [/^node:/] },
  inputOptions: { resolve: { mainFields: ["module", "main"] } },
  // The package's entry would compile WebAssembly of its own on loading, and only this decoder is used.
  alias: { "hyparquet-compressors": "hyparquet-compressors/src/lz4.js" },
  dts: false,
  logLevel: "error",
};

/** TypeScript tells a declaration's kind of module by its extension, so `require` gets a copy of each. */
const typesForRequire: TsdownPlugin = {
  name: "types for require",
  generateBundle: {
    order: "post",
    handler(_options, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== "chunk" || !file.fileName.endsWith(".d.ts")) continue;
        const source = file.code.replace(/"(\.\/[^"]+)\.js"/g, '"$1.cjs"');
        this.emitFile({ type: "asset", fileName: file.fileName.replace(/ts$/, "cts"), source });
      }
    },
  },
};

const modules: UserConfig = {
  ...shared,
  entry: ENTRIES,
  dts: true,
  plugins: [embedWebAssembly(), typesForRequire, licenses("licenses-library.txt")],
  copy: FONTS.map((file) => ({ from: `node_modules/dejavu-fonts-ttf/${file}`, to: "dist/fonts" })),
};

const workerd: UserConfig = {
  ...shared,
  entry: PORTABLE,
  outDir: "dist/workerd",
  minify: { compress: true, mangle: { keepNames: { class: true, function: false } } },
  plugins: importWebAssembly(),
};

function rewrite(id: RegExp, handler: (code: string) => string) {
  return { name: `rewrite ${id}`, transform: { filter: { id }, handler } };
}

/** CommonJS is for the command, which starts sooner with it, and for loaders that cannot require an ES module. */
const commonjs: UserConfig = {
  ...shared,
  entry: { ...ENTRIES, cli: "src/cli/bin.ts", "leastsq-worker": "src/node/worker.ts" },
  format: "cjs",
  platform: "node",
  minify: workerd.minify,
  plugins: [
    embedWebAssembly(),
    licenses("licenses-command.txt"),
    quickStart(),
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
    codeSplitting: chunksFrom(resolve("src/cli/start.ts")),
  },
};

export default defineConfig([modules, workerd, commonjs]);
