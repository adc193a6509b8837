import { LeastsqError } from "../core/error.ts";
import { decodeBase64 } from "./base64.ts";

/** WebAssembly as base64, or already compiled in the build for workerd, which forbids compiling at run time. */
export type Binary = string | WebAssembly.Module;

export function compile(binary: Binary): WebAssembly.Module {
  if (typeof binary !== "string") return binary;
  try {
    return new WebAssembly.Module(decodeBase64(binary));
  } catch (cause) {
    throw new LeastsqError(
      "UNSUPPORTED",
      "leastsq needs WebAssembly with SIMD, and could not compile it here.",
      {
        remedy:
          "In a page, add 'wasm-unsafe-eval' to script-src in the Content-Security-Policy. On Cloudflare, bundle with the \"workerd\" condition.",
        cause,
      },
    );
  }
}

/** Starts an embedded kernel. It is synchronous, so no public function needs an `init()`. */
export function instantiate<Exports>(binary: Binary): Exports {
  return new WebAssembly.Instance(compile(binary)).exports as Exports;
}
