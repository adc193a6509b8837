import type { CompressionCodec, Compressors } from "hyparquet/src/types.js";
import { unreadable } from "../signature.ts";

/** WebAssembly builds of each format's own decoder. Only the one that a file needs is loaded. */
const DECODERS = {
  SNAPPY: () => import("compress-utils/snappy/decompress"),
  ZSTD: () => import("compress-utils/zstd/decompress"),
  GZIP: () => import("compress-utils/gzip/decompress"),
  BROTLI: () => import("compress-utils/brotli/decompress"),
  LZ4_RAW: () => import("compress-utils/lz4_raw/decompress"),
};

export async function loadCodec(codec: CompressionCodec, file: string): Promise<Compressors> {
  if (codec === "LZO") throw unreadable(file, "Parquet compressed with LZO", "Save it with Snappy or zstd.");
  if (codec === "UNCOMPRESSED") return {};
  // That leaves LZ4 in Hadoop's framing.
  if (!Object.hasOwn(DECODERS, codec)) return { LZ4: (await import("hyparquet-compressors")).decompressLz4 };
  const { preload, decompressSync } = await DECODERS[codec as keyof typeof DECODERS]();
  await preload();
  return { [codec]: (bytes: Uint8Array, expectedSize: number) => decompressSync(bytes, { expectedSize }) };
}
