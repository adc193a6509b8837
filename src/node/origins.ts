import { type BigIntStats, closeSync, createReadStream, fstatSync, open, openSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { LeastsqError } from "../core/error.ts";
import { type ByteData, type Origin, originOf, sourceChanged, streamOrigin } from "../read/origin.ts";
import { filesInFolder } from "./folders.ts";
import { ioError } from "./io-error.ts";
import { rangeReader } from "./read-range.ts";

/** The path of a file or a folder ("-" is standard input), a file URL, a stream or bytes. */
export type FileInput = string | URL | ByteData;

export function pathOf(file: string | URL): string {
  if (typeof file === "string") return file;
  if (file.protocol === "file:") return fileURLToPath(file);
  throw new LeastsqError("BAD_USAGE", `A URL of the kind ${file.protocol} is no file.`, {
    remedy: "Fetch it, and pass the body of the response.",
  });
}

/** One origin, or one for each file of a folder. */
export function findOrigins(file: FileInput, index: number): Origin[] {
  const path = typeof file === "string" || file instanceof URL ? pathOf(file) : "-";
  try {
    if (path === "-" || !statSync(path).isDirectory()) return [findOrigin(file, index)];
    return filesInFolder(path).map((found) => ({ ...pathOrigin(found.path), partition: found.partition }));
  } catch (error) {
    throw ioError(error, "read", path);
  }
}

export function findOrigin(file: FileInput, index: number): Origin {
  if (typeof file !== "string" && !(file instanceof URL)) {
    const label = index === 0 ? "input" : `input ${index + 1}`;
    if (!isNodeStream(file)) return originOf(file, label);
    // An error before the first read would end the process. Reading still throws it.
    file.on("error", () => {});
    return { ...nodeStreamOrigin(label, () => file), identity: file };
  }
  const path = pathOf(file);
  const name = path === "-" ? "standard input" : path;
  try {
    return path === "-" || path === "/dev/stdin" ? standardInput(name) : pathOrigin(path);
  } catch (error) {
    throw ioError(error, "read", name);
  }
}

function pathOrigin(path: string): Origin {
  const facts = statSync(path, { bigint: true });
  const identity = identityOf(facts) ?? resolve(path);
  if (facts.isFIFO()) return { ...nodeStreamOrigin(path, () => openPipe(path)), identity };
  // Files that the system makes up as they are read claim to be empty.
  if (facts.isFile() && facts.size > 0) return { ...fileOrigin(path, facts), identity };
  return { ...nodeStreamOrigin(path, () => createReadStream(path)), identity };
}

/** The same through every path and link to a file. Some file systems do not number their files. */
function identityOf({ dev, ino }: BigIntStats): string | undefined {
  return ino > 0 ? `${dev}:${ino}` : undefined;
}

/** As a socket, since a blocking read of a silent pipe could not be cancelled, and would hold up the exit. */
async function openPipe(path: string): Promise<NodeStream> {
  const { Socket } = await import("node:net");
  return new Socket({ fd: await promisify(open)(path, "r"), readable: true, writable: false });
}

function standardInput(name: string): Origin {
  const facts = fstatSync(0, { bigint: true });
  if (!facts.isFile()) return nodeStreamOrigin(name, () => process.stdin);
  // Even a redirected file is a stream: the shell may have read part of it, and Node cannot ask how much.
  const start = () => createReadStream("", { fd: 0, autoClose: false, highWaterMark: 2 ** 20 });
  return { ...nodeStreamOrigin(name, start), identity: identityOf(facts) };
}

function fileOrigin(name: string, first: BigIntStats): Origin {
  const size = Number(first.size);
  let descriptor: number | undefined;

  function checkUnchanged(): void {
    if (descriptor === undefined) return;
    const now = fstatSync(descriptor, { bigint: true });
    if (now.ino !== first.ino || now.size !== first.size || now.mtimeNs !== first.mtimeNs)
      throw sourceChanged(name);
  }

  return {
    name,
    size,
    checkUnchanged,
    open({ signal, onProgress }) {
      try {
        descriptor = openSync(name, "r");
      } catch (error) {
        throw ioError(error, "read", name);
      }
      const read = rangeReader(descriptor);
      return {
        kind: "range",
        name,
        size,
        signal,
        onProgress,
        handle: descriptor,
        read(into, position) {
          try {
            return read(into, position);
          } catch (error) {
            throw ioError(error, "read", name);
          }
        },
        async close() {
          if (descriptor !== undefined) closeSync(descriptor);
          descriptor = undefined;
        },
      };
    },
  };
}

type NodeStream = AsyncIterable<unknown> & {
  destroy(): unknown;
  on(event: "error", listener: () => void): unknown;
};

function isNodeStream(data: unknown): data is NodeStream {
  return Symbol.asyncIterator in Object(data) && "destroy" in Object(data) && "on" in Object(data);
}

function nodeStreamOrigin(name: string, start: () => NodeStream | Promise<NodeStream>): Origin {
  let stream: NodeStream | undefined;
  async function* chunks() {
    try {
      stream = await start();
      yield* stream;
    } catch (error) {
      throw ioError(error, "read", name);
    }
  }
  return streamOrigin(name, chunks, () => stream?.destroy());
}
