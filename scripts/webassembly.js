// Bundler plugins that decide how WebAssembly ships: the kernels, and the decoders of compress-utils.
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";

/** compress-utils fetches each decoder from a URL. This hands it the compiled module instead. */
function decoders(importBinary) {
  return {
    name: "decoders",
    resolveId: { filter: { id: /^#resolver$/ }, handler: () => "\0decoder" },
    load: {
      filter: { id: /^\0decoder$/ },
      handler: () => `import { compile } from ${JSON.stringify(resolve("src/wasm/instantiate.ts"))};
        export const resolveWasm = ({ href }) => compile(href);`,
    },
    transform: {
      filter: { id: /compress-utils.dist.algorithms/ },
      handler(code, id) {
        const [url, file] = /new URL\("(.+?\.wasm)", import\.meta\.url\)/.exec(code);
        const declaration = importBinary(this, basename(file), readFileSync(resolve(dirname(id), file)));
        return `${declaration}\n${code.replace(url, "{ href: binary }")}`;
      },
    },
  };
}

/** Embeds it as base64, as the kernels already are, so users host and fetch no asset. */
export function embedWebAssembly() {
  return decoders((_context, _fileName, bytes) => `const binary = "${bytes.toString("base64")}";`);
}

/** Ships it as .wasm files, which workerd imports as compiled modules. */
export function importWebAssembly() {
  const importBinary = (context, fileName, source) => {
    context.emitFile({ type: "asset", fileName, source });
    return `import binary from "./${fileName}";`;
  };
  const kernels = {
    name: "kernels",
    resolveId: { filter: { id: /\.wasm$/ }, handler: (id) => ({ id, external: "absolute" }) },
    load: {
      filter: { id: /src.wasm.generated/ },
      handler(id) {
        const bytes = Buffer.from(/"(.*)"/.exec(readFileSync(id, "utf8"))[1], "base64");
        return `${importBinary(this, `${basename(id, ".ts")}.wasm`, bytes)} export { binary };`;
      },
    },
  };
  return [kernels, decoders(importBinary)];
}
