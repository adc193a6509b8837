import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

const RESOLVER = "\0embedded-decoder";

/** A bundler plugin that embeds the WebAssembly files of compress-utils, so users host and fetch no asset. */
export function embedDecoders() {
  return {
    name: "embed decoders",
    resolveId: { filter: { id: /^#resolver$/ }, handler: () => RESOLVER },
    load: {
      filter: { id: /^\0embedded-decoder$/ },
      handler: () => `import { decodeBase64 } from ${JSON.stringify(resolve("src/wasm/base64.ts"))};
        export const resolveWasm = ({ href }) => decodeBase64(href);`,
    },
    transform: {
      filter: { id: /compress-utils.dist.algorithms/ },
      handler: (code, id) =>
        code.replace(/new URL\("(.+?\.wasm)", import\.meta\.url\)/, (_, file) =>
          JSON.stringify({ href: readFileSync(resolve(dirname(id), file), "base64") }),
        ),
    },
  };
}
