import { decodeBase64 } from "./base64.ts";

/** Starts an embedded kernel. It is synchronous, so no public function needs an `init()`. */
export function instantiate<Exports>(base64: string): Exports {
  return new WebAssembly.Instance(new WebAssembly.Module(decodeBase64(base64))).exports as Exports;
}
