// Fuzzes the reader of delimited text: node scripts/fuzz/scanner.js [SECONDS] [SEED]
// Run `npm run build` first. A failure prints the seed of its case; pass that with 0 seconds to repeat it alone.
import { deepStrictEqual, ok } from "node:assert";
import { fileURLToPath } from "node:url";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { runnerImport } from "vite";
import { randomTable } from "../../test/read/csv/generate.js";
import { referenceReading } from "../../test/read/csv/reference.js";
import { seeded } from "../../test/support/random.js";

const HANG_SECONDS = 30;
const SPLINTERS = [
  '"',
  '""',
  ",",
  ";",
  "\t",
  " ",
  "\n",
  "\r",
  "\r\n",
  "#",
  "# ",
  "-",
  ".",
  "e",
  "9",
  "\0",
  "\xff",
  "Total",
  ",2024-02-29T13:05:09.250Z",
];

if (isMainThread) supervise(Number(process.argv[2] ?? 10), Number(process.argv[3] ?? 1));
else await fuzz(workerData);

/** The cases run on another thread, so that this one can tell a hang. */
function supervise(seconds, firstSeed) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { seconds, firstSeed } });
  let seed = firstSeed;
  const fail = (error) => {
    console.error(`Seed ${seed} failed:`, error);
    process.exit(1);
  };
  const watchdog = setTimeout(fail, HANG_SECONDS * 1000, `no answer in ${HANG_SECONDS} seconds`);
  worker.on("message", (started) => {
    seed = started;
    watchdog.refresh();
  });
  worker.on("error", fail);
  worker.on("exit", () => {
    clearTimeout(watchdog);
    console.log(`${seed - firstSeed + 1} cases from seed ${firstSeed}: no crash, hang or disagreement.`);
  });
}

async function fuzz({ seconds, firstSeed }) {
  const load = async (path) => (await runnerImport(fileURLToPath(new URL(path, import.meta.url)))).module;
  const reading = await load("../../test/read/csv/support.js");
  const { Scanner } = await load("../../src/wasm/scanner.ts");
  const scanners = [new Scanner(), new Scanner()];
  const deadline = Date.now() + seconds * 1000;
  for (let seed = firstSeed; seed === firstSeed || Date.now() < deadline; seed++) {
    parentPort.postMessage(seed);
    const random = seeded(seed);
    const table = randomTable(random, random.pick([1, 3, 10, 30, 600]));
    const { options, expected } = referenceReading(table);
    const clean = Buffer.from(table.text);
    const { cells, columns } = await readEveryWay(reading, random, clean, options);
    deepStrictEqual(structuredClone({ cells, columns }), expected);

    const damaged = damage(random, clean);
    await readEveryWay(
      reading,
      random,
      damaged,
      random.pick([
        { ...options, columns: undefined },
        { echo: true, lines: true },
      ]),
    );
    checkBounds(scanners, random, damaged, random.pick([table.delimiter, " "]), table.width);
  }
}

function damage(random, bytes) {
  let text = bytes.toString("latin1");
  for (let edits = random.pick([1, 1, 2, 5, 50]); edits > 0; edits--) {
    const at = Math.floor(random.uniform() * text.length);
    const splinter = random.pick([...SPLINTERS, "", String.fromCharCode(random.uniform() * 256)]);
    text =
      text.slice(0, at) +
      splinter.repeat(random.pick([1, 1, 1, 2, 70])) +
      text.slice(at + random.pick([0, 0, 1, 20]));
  }
  return Buffer.from(text, "latin1");
}

/** However the input is cut and shared out, it must give the same table, or always a LeastsqError. */
async function readEveryWay({ readAll, rangeOf, streamOf, GUESSING }, random, bytes, options) {
  const attempt = (input, more) =>
    readAll(input, { ...options, ...more }).then(
      // Which rows count as the last few, where a stray total is reported, depends on the pieces.
      ({ names, columns, cells, lines, warnings }) => ({
        names,
        columns,
        cells,
        lines,
        warnings: warnings.filter(({ message }) => !message.includes("was read as data")),
      }),
      (error) => {
        if (error.name !== "LeastsqError") throw error;
        return "refused";
      },
    );
  const whole = await attempt(rangeOf(bytes));
  const pieceBytes = Math.ceil((bytes.length / 30) * random.uniform() ** -2) || 1;
  const cut = { pieceBytes: Math.min(pieceBytes, 2 ** 20), threads: random.pick([GUESSING, undefined]) };
  deepStrictEqual(await attempt(rangeOf(bytes), cut), whole);
  deepStrictEqual(await attempt(streamOf(bytes, random.pick([7, 64, 5000])), cut), whole);
  return whole;
}

/**
 * WebAssembly traps only at the edge of its memory. So the text is scanned twice, between different bytes:
 * a read out of bounds would change the result, and a write would change the bytes.
 */
function checkBounds(scanners, random, text, delimiter, width) {
  const fence = 256;
  const columns = Array.from({ length: width }, (_, field) => ({
    field,
    point: random.pick([".", ",", "d", undefined]),
  }));
  const [one, other] = scanners.map((scanner, index) => {
    const from = scanner.reserve(text.length + 1 + 2 * fence);
    const start = from + fence;
    const end = start + text.length + 1;
    scanner.bytes.fill(index ? '"'.charCodeAt(0) : "7".charCodeAt(0), from, end + fence);
    scanner.bytes.set(Buffer.concat([text, Buffer.from("\n")]), start);
    scanner.select(start, end, delimiter);
    const before = scanner.bytes.slice(from, end + fence);
    const scan = scanner.scan({ width, columns, longestLine: 2000, hashIsComment: true, echo: true });
    deepStrictEqual(scanner.bytes.slice(from, end + fence), before);
    ok(scan.starts.every((at, row) => at >= start && at < end && scan.ends[row] < end));
    const found = scan.columns.map(({ values, list, texts }) => [values, list, texts]);
    return [found, scan.starts, scan.ends, scan.lines, scan.fault];
  });
  deepStrictEqual(one, other);
}
