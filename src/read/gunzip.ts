/** Deflate packs at most about 1,000 to 1, so this bounds what one step unpacks. */
const STEP_BYTES = 2 ** 16;

/** Unpacks gzip with zlib in WebAssembly. DecompressionStream refuses several members, and zeros after the last. */
export async function* gunzipAnywhere(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { createDecompressStream } = await import("compress-utils/gzip/decompress");
  let member: Awaited<ReturnType<typeof createDecompressStream>> | undefined;
  let isPadding = false;
  try {
    for await (const piece of pieces) {
      for (let at = 0; at < piece.length; ) {
        const step = piece.subarray(at, at + STEP_BYTES);
        at += step.length;
        isPadding ||= !member && step[0] === 0;
        if (isPadding) {
          if (step.some((byte) => byte !== 0)) throw new Error("Other bytes follow the compressed data.");
          continue;
        }
        member ??= await createDecompressStream({ singleStream: true });
        yield member.write(step);
        if (!member.eof) continue;
        at -= member.unusedData.length;
        member.destroy();
        member = undefined;
      }
    }
    if (member) throw new Error("The last member is cut short.");
  } finally {
    member?.destroy();
  }
}
