import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { licenses } from "../scripts/licenses.js";

// "leastsq" resolves through the package's own exports, so the page is built on what is published.
export default defineConfig({
  base: "./",
  logLevel: "warn",
  plugins: [
    {
      // package.json says that no module has side effects. That is true of the library, and not of the page.
      name: "page modules",
      transform: { filter: { id: /\.ts$/ }, handler: () => ({ moduleSideEffects: true }) },
    },
    {
      // The library has other packages bundled into it, which Vite cannot see.
      name: "library licenses",
      generateBundle() {
        const fileName = "licenses-library.txt";
        this.emitFile({
          type: "asset",
          fileName,
          source: readFileSync(new URL(`../dist/${fileName}`, import.meta.url)),
        });
      },
    },
  ],
  worker: { format: "es", plugins: () => [licenses("licenses-workers.txt")] },
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.txt" },
    // Older targets would have light-dark() rewritten in a way that the theme button cannot switch.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});
