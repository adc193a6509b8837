import { seeded } from "./random.js";

const identifier = (name) => `"${name.replaceAll('"', '""')}"`;
const literal = (text) => `'${text.replaceAll("'", "''")}'`;

/** Creates a table from objects. `types` gives the SQL type of each column that is not a double. */
export async function createTable({ dialect, query }, name, rows, types = {}) {
  const names = Object.keys(rows[0]);
  const typeOf = (column) => types[column] ?? "double precision";
  const table = identifier(name);
  await query(`CREATE TABLE ${table} (${names.map((column) => `${identifier(column)} ${typeOf(column)}`)})`);
  // One JSON text is parsed far faster than a long list of VALUES.
  const step = Math.ceil(30_000 / names.length);
  for (let start = 0; start < rows.length; start += step) {
    const cells = rows
      .slice(start, start + step)
      .map((row) => names.map((column) => row[column]?.toString()));
    const json = literal(JSON.stringify(cells));
    const [cell, source] =
      dialect === "trino"
        ? [(index) => `r[${index + 1}]`, `UNNEST(CAST(json_parse(${json}) AS array(array(varchar)))) t(r)`]
        : [(index) => `r->>${index}`, `jsonb_array_elements(${json}) t(r)`];
    const casts = names.map((column, index) => `CAST(${cell(index)} AS ${typeOf(column)})`);
    await query(`INSERT INTO ${table} SELECT ${casts} FROM ${source}`);
  }
}

export const SALES_TYPES = {
  region: "varchar",
  shop: "varchar",
  member: "boolean",
  visits: "integer",
  millis: "bigint",
  sold: "timestamp(3)",
};

/** Synthetic sales, with NULLs, integers whose squares overflow 32 and 64 bits, and one instant in two forms. */
export function salesRows(count) {
  const { uniform, normal, pick } = seeded(6);
  const sometimes = (value) => (uniform() < 0.03 ? null : value);
  return Array.from({ length: count }, () => {
    const region = pick(["east", "north", "south", "west"]);
    const visits = 2e9 + Math.floor(uniform() * 1e8);
    const millis = 1.7e12 + Math.floor(uniform() * 3.6e6);
    const price = 1 + 9 * uniform();
    const member = uniform() < 0.4;
    const trend = 3e-8 * (visits - 2e9) + 1e-6 * (millis - 1.7e12);
    return {
      region: sometimes(region),
      shop: `${region} ${pick(["a", "b", "c"])}`,
      member,
      visits: sometimes(visits),
      millis,
      sold: new Date(millis).toISOString().replace("T", " ").replace("Z", ""),
      price: sometimes(price),
      weight: uniform() < 0.02 ? 0 : 0.1 + uniform(),
      total: sometimes(20 + trend + region.charCodeAt(0) / 5 + 2 * price + member + normal()),
    };
  });
}

/** Synthetic columns that are nearly or wholly dependent, and responses that they explain nearly or wholly. */
export function collinearRows(count) {
  const { normal, pick } = seeded(7);
  return Array.from({ length: count }, () => {
    const [a, b, c, noise] = [normal() + 100, normal(), normal(), normal()];
    const batch = pick([0, 1, 2, 3, 4]);
    return {
      a,
      b,
      c,
      near: a + 1e-3 * normal(),
      nearer: a + 1e-6 * normal(),
      sum: a + b,
      batch,
      clock: 1000 * batch + 1e-2 * normal(),
      y: a + 2 * b + 3 * c + noise,
      tight: a + 2 * b + 3 * c + 1e-6 * noise,
      perfect: a + 2 * b + 3 * c,
      stepped: 1e5 * batch + b + noise,
    };
  });
}

export const PANEL_TYPES = {
  firm: "bigint",
  year: "integer",
  sector: "varchar",
  size: "varchar",
  copies: "integer",
  listed: "boolean",
  day: "date",
  code: "decimal(8, 2)",
  stamp: "varchar",
};

/**
 * A synthetic panel with gaps, NULLs, padded levels and a chain of singletons. Firms lie within sectors, and `p` is
 * endogenous, with the instruments `z1` and `z2`.
 */
export function panelRows(firms, years) {
  const { uniform, normal, pick } = seeded(11);
  const sometimes = (value) => (uniform() < 0.02 ? null : value);
  const row = (firm, year) => {
    const [z1, z2, shock] = [normal(), normal(), normal()];
    const x = normal() + Math.sin(firm) + year / 10;
    const p = z1 + z2 / 2 + shock + normal();
    const size = pick(["small", "mid", "large"]);
    const day = new Date(Date.UTC(2001, year - 2000, 1)).toISOString().slice(0, 10);
    const sector = ["it's", 'a "b"', "c\\d", "é", "{e,f}", "NULL g", "h"][firm % 7];
    return {
      firm,
      year,
      sector: sometimes(pick([sector, sector, ` ${sector}\t`, sector.normalize("NFD")])),
      size: sometimes(uniform() < 0.01 ? " " : size),
      listed: uniform() < 0.5,
      day,
      stamp: day,
      code: (firm % 13) / 2,
      copies: pick([0, 1, 1, 2, 5]),
      w: uniform() < 0.02 ? 0 : 0.2 + uniform(),
      x: sometimes(x),
      u: sometimes(10 * uniform()),
      z1,
      z2,
      p,
      y: sometimes(2 * x + p + Math.cos(firm) + (year % 3) + size.length + shock * (1 + Math.abs(z1))),
    };
  };
  const cells = Array.from({ length: firms * years }, (_, at) => [at % firms, 2000 + Math.floor(at / firms)]);
  const alone = [
    [firms, 2000],
    [firms + 1, 2001],
    [firms + 1, 2000 + years],
  ];
  return [...cells.filter(() => uniform() < 0.9), ...alone].map((cell) => row(...cell));
}
