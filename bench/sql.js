// Times fits inside each engine beside fetching the rows and fitting them here.
// Usage: node bench/sql.js [postgres|trino] [rows] [case]
// The count is of PostgreSQL's table. Trino needs LEASTSQ_TRINO. A case is "plain", "effects" or "groups".
import { fit, fitBy } from "../dist/index.js";
import { fitSql, fitSqlBy } from "../dist/sql.js";
import { startPostgres } from "../test/support/postgres.js";
import { hasTrino, startTrino } from "../test/support/trino.js";

const [engine, count = 6_000_000, chosen] = process.argv.slice(2);
const FORMULA = "extendedprice ~ quantity + discount";
const COLUMNS = ["extendedprice", "quantity", "discount"];
const RUNS = 2;

/** Each case's further columns, and its fit of a table or of columns in memory, as a list of models. */
const CASES = {
  plain: { title: "Three columns", keys: [], run: async ({ fitOne }, data) => [await fitOne(data, FORMULA)] },
  effects: {
    title: "Two effects, clustered",
    keys: ["suppkey", "linenumber"],
    run: async ({ fitOne }, data) => [
      await fitOne(data, `${FORMULA} | suppkey + linenumber`, { cluster: "suppkey" }),
    ],
  },
  groups: {
    title: "10,000 groups",
    keys: ["suppkey"],
    run: async ({ fitEach }, data) => [...(await fitEach(data, FORMULA, { by: "suppkey" }))],
  },
};

/** The best of a few runs, and the models with the number of values that reached the client. */
async function time(query, action) {
  const runs = [];
  while (runs.length < RUNS) {
    let values = 0;
    const start = performance.now();
    const models = await action(async (sql) => {
      const rows = await query(sql);
      values += rows.length * (rows[0]?.length ?? 0);
      return rows;
    });
    runs.push({ models, values, seconds: (performance.now() - start) / 1000 });
  }
  return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

/** Estimates must agree to 1e-9 of the larger of their size and their error, and errors to 1e-9. */
function checkAgreement(models, others) {
  for (const [at, { coefficients }] of models.entries()) {
    for (const [index, { term, estimate, stdError }] of coefficients.entries()) {
      const other = others[at].coefficients[index];
      const gaps = [
        (estimate - other.estimate) / Math.max(Math.abs(estimate), stdError),
        (stdError - other.stdError) / (stdError || 1),
      ];
      if (!gaps.every((gap) => Math.abs(gap) < 1e-9)) throw new Error(`${term} differs by ${gaps}.`);
    }
  }
}

async function compare(name, { query, dialect, table }) {
  for (const { title, keys, run } of chosen ? [CASES[chosen]] : Object.values(CASES)) {
    const inside = await time(query, (counted) =>
      run({ fitOne: fitSql, fitEach: fitSqlBy }, { query: counted, dialect, table }),
    );
    const fetched = await time(query, async (counted) => {
      const names = [...COLUMNS, ...keys];
      const rows = await counted(`SELECT ${names} FROM ${table}`);
      const column = (own, index) => {
        const values = new Float64Array(rows.length);
        for (let row = 0; row < rows.length; row++) values[row] = rows[row][index];
        return [own, values];
      };
      return run({ fitOne: fit, fitEach: fitBy }, Object.fromEntries(names.map(column)));
    });
    checkAgreement(inside.models, fetched.models);
    const n = inside.models.reduce((total, model) => total + model.n, 0);
    for (const [way, { values, seconds }] of Object.entries({
      "in the database": inside,
      "fetch, then fit": fetched,
    })) {
      const [rows, sent] = [n, values].map((each) => each.toLocaleString("en-US"));
      const minutes = Math.round((seconds * 1e9) / n / 60);
      console.log(
        `| ${name} | ${rows} | ${title} | ${way} | ${sent} | ${seconds.toFixed(2)} s | ${minutes} min |`,
      );
    }
  }
}

async function withServer(start, action) {
  const server = await start();
  try {
    await action(server);
  } finally {
    await server.stop();
  }
}

console.log("| Engine | Rows | Model | Fit | Values returned | Time | At 10⁹ rows (arithmetic) |");
console.log("| --- | ---: | --- | --- | ---: | ---: | ---: |");

if (engine !== "trino")
  await withServer(startPostgres, async ({ pool, dialect }) => {
    await pool.query(`
    SELECT setseed(0.5);
    CREATE TABLE lineitem AS SELECT quantity, discount, quantity * (900 + 1200 * random()) AS extendedprice,
      ceil(10000 * random())::int AS suppkey, ceil(7 * random())::int AS linenumber
    FROM (SELECT ceil(50 * random()) AS quantity, round(10 * random()) / 100 AS discount
      FROM generate_series(1, ${Number(count)})) t`);
    await pool.query("VACUUM ANALYZE lineitem");
    const client = await pool.connect();
    // As the command does.
    await client.query("SET jit = off");
    const query = async (text) => (await client.query({ text, rowMode: "array" })).rows;
    await compare("PostgreSQL", { query, dialect, table: "lineitem" }).finally(() => client.release());
  });

if (engine !== "postgres" && hasTrino) {
  await withServer(startTrino, ({ query, dialect }) =>
    compare("Trino", { query, dialect, table: "tpch.sf1.lineitem" }),
  );
} else if (engine !== "postgres") console.error("Trino was skipped: set LEASTSQ_TRINO.");
