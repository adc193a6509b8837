// Seeded synthetic panels of workers, firms and years.
import { seeded } from "../test/support/random.js";
import { cached, predictorNames } from "./data.js";

/** How a worker's firm follows from last year's. */
const MOVES = {
  random: (_, firms, random) => Math.floor(random.uniform() * firms),
  /** Each year 3% move, to one of the five firms on either side. */
  near: (firm, firms, random) => {
    if (random.uniform() >= 0.03) return firm;
    const distance = 1 + Math.floor(random.uniform() * 5);
    return (firm + firms + (random.uniform() < 0.5 ? distance : -distance)) % firms;
  },
  /** Each year 3% move, to the next firm of a ring. */
  ring: (firm, firms, random) => (random.uniform() < 0.03 ? (firm + 1) % firms : firm),
};

const DEFAULTS = {
  workers: 200_000,
  firms: 8_700,
  years: 10,
  predictors: 3,
  moves: "random",
  shuffled: false,
  textIds: false,
  instrument: false,
};

/**
 * The columns worker, firm, year, x1…, y, and with `instrument` also z, which moves x1 and not the error. The predictors
 * are correlated with the effects. Rows are in order of worker and year unless `shuffled`.
 */
export function panelColumns(options = {}) {
  const { workers, firms, years, predictors, moves, shuffled, textIds, instrument } = {
    ...DEFAULTS,
    ...options,
  };
  const random = seeded(workers + firms + predictors);
  const rows = workers * years;
  const names = predictorNames(predictors);
  const all = ["worker", "firm", "year", ...names, "y", "z"];
  const columns = Object.fromEntries(all.map((name) => [name, new Float64Array(rows)]));
  const xs = names.map((name) => columns[name]);
  const [firmEffects, yearEffects] = [firms, years].map((length) =>
    Float64Array.from({ length }, random.normal),
  );
  const places = shuffled ? permutation(rows, seeded(rows)) : undefined;
  for (let worker = 0; worker < workers; worker++) {
    const ability = random.normal();
    let firm = Math.floor(random.uniform() * firms);
    for (let year = 0; year < years; year++) {
      if (year > 0) firm = MOVES[moves](firm, firms, random);
      const row = places ? places[worker * years + year] : worker * years + year;
      const z = random.normal();
      let y = ability + firmEffects[firm] + yearEffects[year] + random.normal();
      for (let column = 0; column < predictors; column++) {
        const own = random.normal() + (column === 0 ? 0.5 * z : 0);
        xs[column][row] = column + own + 0.4 * ability + 0.3 * firmEffects[firm] + 0.2 * yearEffects[year];
        y += xs[column][row] * (column % 2 ? -0.5 : 1);
      }
      columns.worker[row] = worker + 1;
      columns.firm[row] = firm + 1;
      columns.year[row] = 2001 + year;
      columns.y[row] = y;
      columns.z[row] = z;
    }
  }
  if (!instrument) delete columns.z;
  if (!textIds) return columns;
  const spell = (prefix, ids, count) => {
    const labels = Array.from({ length: count }, (_, id) => `${prefix}${String(id + 1).padStart(7, "0")}`);
    return Array.from(ids, (id) => labels[id - 1]);
  };
  return { ...columns, worker: spell("W", columns.worker, workers), firm: spell("F", columns.firm, firms) };
}

function permutation(length, random) {
  const places = Int32Array.from({ length }, (_, index) => index);
  for (let last = length - 1; last > 0; last--) {
    const other = Math.floor(random.uniform() * (last + 1));
    [places[last], places[other]] = [places[other], places[last]];
  }
  return places;
}

/** The path of that panel as a CSV file, with its rows `times` times over. */
export function panelFile({ times = 1, ...options } = {}) {
  const settings = Object.values({ ...DEFAULTS, ...options }).join("-");
  return cached(`panel-${settings}-${times}.csv`, (write) => {
    const columns = panelColumns(options);
    const values = Object.values(columns);
    const lineOf = (row) =>
      values.map((column, at) => (at < 3 ? column[row] : column[row].toFixed(5))).join(",");
    const chunks = [];
    for (let first = 0; first < columns.y.length; first += 10_000) {
      const length = Math.min(10_000, columns.y.length - first);
      chunks.push(Buffer.from(Array.from({ length }, (_, row) => `${lineOf(first + row)}\n`).join("")));
    }
    write(`${Object.keys(columns).join(",")}\n`);
    for (let copy = 0; copy < times; copy++) for (const chunk of chunks) write(chunk);
  });
}
