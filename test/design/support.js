import { expect } from "vitest";
import { momentsOf } from "../../src/accumulate/moments.ts";
import { LeastsqError } from "../../src/core/error.ts";
import { tableSource } from "../../src/data/memory.ts";
import { designColumns } from "../../src/design/contrasts.ts";
import { loadRows } from "../../src/design/load-batch.ts";
import { prepareDesign } from "../../src/design/prepare.ts";
import { carryOutSync } from "../../src/run/pass.ts";
import { withKernel } from "../../src/wasm/algebra.ts";
import recorded from "../reference/fixtures/variables.json";

export { recorded };

/** The synthetic table that R's answers were recorded on. */
export const table = Object.fromEntries(recorded.table.map(({ name, values }) => [name, values]));

/** A small table's model matrix, with the design and the account of its rows. */
export function modelMatrix(data, formula, options = {}) {
  const { design, source } = carryOutSync(prepareDesign(tableSource(data), { formula, ...options }));
  const request = { columns: design.request(source.fields), batchRows: 4096, tolerant: "subset" in options };
  const run = (batch) =>
    withKernel((arena) => {
      const rows = loadRows(arena, design, batch);
      const found = designColumns(design, momentsOf(arena, design, rows, false));
      const take = (address) => Array.from(arena.view(address, rows.count));
      const valuesOf = ({ atoms, levels }) =>
        Array.from({ length: rows.count }, (_, row) => {
          const applies = levels.every(({ factor, label }) => {
            const { codes, labels } = rows.factors[factor];
            return labels[codes[row]] === label;
          });
          return atoms.reduce((product, atom) => product * take(rows.atoms[atom])[row], Number(applies));
        });
      const { count, excluded, zeroWeight, missing, kept, reasons } = rows;
      return {
        ...{ design, count, excluded, zeroWeight, kept, reasons, levels: found.levels },
        missing: Object.fromEntries(
          design.inputs.flatMap(({ name }, at) => (missing[at] ? [[name, missing[at]]] : [])),
        ),
        dropped: batch.length - count - excluded - zeroWeight,
        names: found.predictors.map(({ name }) => name),
        instruments: found.instruments.map(({ name }) => name),
        columns: found.predictors.map(valuesOf),
        weights: rows.weights ? take(rows.weights) : undefined,
        frequency: rows.frequency ? take(rows.frequency) : undefined,
      };
    });
  const [matrix] = source.run(request, { run });
  return matrix;
}

export function refusal(data, formula, options) {
  try {
    modelMatrix(data, formula, options);
  } catch (error) {
    if (error instanceof LeastsqError) return error;
    throw error;
  }
  return expect.unreachable(`${formula} was accepted`);
}
