// Synthetic numbers and tables, for the differential tests and the fuzzer.

const below = (random, limit) => Math.floor(random.uniform() * limit);
const digits = (random, count) => Array.from({ length: count }, () => below(random, 10)).join("");

function anyDouble(random) {
  const words = new Uint32Array([below(random, 2 ** 32), below(random, 0x7ff00000)]);
  return new Float64Array(words.buffer)[0];
}

/** The leading digits of the point midway between two doubles, where rounding is hardest. */
function nearTie(random) {
  const odd = (1n << 53n) + 2n * BigInt(below(random, 2 ** 32)) * BigInt(below(random, 2 ** 20)) + 1n;
  const twos = below(random, 200) - 120;
  const exact = String(twos >= 0 ? odd << BigInt(twos) : odd * 5n ** BigInt(-twos));
  const kept = exact.slice(0, 16 + below(random, 6));
  const nudged = BigInt(kept) + BigInt(below(random, 3) - 1);
  return `${nudged}e${exact.length - kept.length + Math.min(twos, 0)}`;
}

/** Text that Number() reads, in one of the ways that programs write it. */
export function randomNumber(random) {
  const sign = random.pick(["", "", "-", "-", "+"]);
  const write = random.pick([
    () => digits(random, 1 + below(random, 22)),
    () => `${digits(random, below(random, 9))}.${digits(random, 1 + below(random, 9))}`,
    () => `${digits(random, 1 + below(random, 18))}.${digits(random, 1 + below(random, 18))}`,
    () => `0.${"0".repeat(below(random, 14))}${digits(random, 17)}`,
    () => String(Math.abs(random.normal())),
    () => String(anyDouble(random)),
    () => anyDouble(random).toExponential(below(random, 20)),
    () => `${digits(random, 1 + below(random, 19))}${random.pick(["e", "E-", "e+"])}${below(random, 340)}`,
    () => nearTie(random),
  ]);
  return sign + write();
}

/** A table that RFC 4180 allows, with a header, a first column of numbers, and columns of text after it. */
export function randomTable(random, rowCount) {
  const delimiter = random.pick([",", ";", "\t", "|"]);
  const breaks = random.pick([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r"]]);
  const parts = ["a", "b", "é", "水", " ", "n7", '"', delimiter, "#", "long words go here", ...breaks];
  const width = 2 + below(random, 4);
  const text = () => {
    const cell = `t${Array.from({ length: below(random, 6) }, () => random.pick(parts)).join("")}z`;
    const isPlain = !cell.includes(delimiter) && !/["\r\n]/.test(cell) && random.uniform() < 0.7;
    return isPlain ? cell : `"${cell.replaceAll('"', '""')}"`;
  };
  const number = () => random.pick(["$", "$", "$", '"$"']).replace("$", randomNumber(random));
  const cell = (column) => (column === 0 ? number() : random.uniform() < 0.1 ? "" : text());
  const line = (cellAt) => Array.from({ length: width }, (_, column) => cellAt(column)).join(delimiter);
  const lines = [line((column) => `c${column}`), ...Array.from({ length: rowCount }, () => line(cell))];
  const ended = lines.map((row) => row + random.pick(breaks).repeat(random.uniform() < 0.1 ? 2 : 1)).join("");
  return { text: random.uniform() < 0.3 ? ended.replace(/[\r\n]+$/, "") : ended, delimiter, width };
}
