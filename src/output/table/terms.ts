// Which coefficients a side-by-side table shows, in what order, and under what names.
import { LeastsqError } from "../../core/error.ts";
import { quote, suggest } from "../../core/text.ts";
import type { DesignColumn } from "../../design/contrasts.ts";
import type { Design } from "../../design/design.ts";
import type { Coefficient } from "../../inference/result.ts";
import { Model } from "../../model/model.ts";

/** One variable's share of a coefficient's name. An interaction has several. */
interface Piece {
  /** As in the name: "districtnorth". */
  readonly text: string;
  /** What the whole variable may be called: as in the formula, or by a factor's column. */
  readonly variable: readonly string[];
  /** The level or the power: "north". */
  readonly detail: string;
}

/** A coefficient that one or more of the models have. */
export interface TermRow {
  readonly name: string;
  readonly pieces: readonly Piece[];
  /** What selects it: its own name and its term's, in each model's spelling. */
  readonly aliases: Set<string>;
  /** By model. */
  readonly coefficients: (Coefficient | undefined)[];
}

/** In order of first appearance. a:b and b:a are one row. */
export function termRows(models: readonly Model[]): TermRow[] {
  const rows = new Map<string, TermRow>();
  models.forEach((model, at) => {
    const { design, columns } = Model.fitted(model);
    model.coefficients.forEach((coefficient, index) => {
      const name = coefficient.term;
      const pieces = piecesOf(design, columns.predictors[index]);
      // The level 1 of a factor g and a number g1 have the same name, and are told apart by the detail.
      const key = JSON.stringify(pieces.map(({ text, detail }) => [text, detail]).sort());
      const row = rows.get(key) ?? {
        name,
        pieces,
        aliases: new Set(),
        coefficients: models.map(() => undefined),
      };
      const term =
        pieces.length === 1 ? pieces[0].variable : [pieces.map(({ variable }) => variable[0]).join(":")];
      for (const alias of [name, ...term]) row.aliases.add(alias);
      row.coefficients[at] = coefficient;
      rows.set(key, row);
    });
  });
  return [...rows.values()];
}

function piecesOf(design: Design, { name, term, levels }: DesignColumn): Piece[] {
  if (term < 0) return [{ text: name, variable: [name], detail: "" }];
  let start = 0;
  return design.terms[term].map((part) => {
    let piece: Piece;
    if ("powers" in part) {
      const power = part.powers.find(({ suffix }) => `${name}:`.startsWith(`${part.label}${suffix}:`, start));
      const detail = power?.suffix ?? "";
      piece = { text: part.label + detail, variable: [part.label], detail };
    } else {
      const { indicators, name: column } = design.factors[part.factor];
      const level = levels.find(({ factor }) => factor === part.factor)?.label ?? "";
      const detail = level + (part.slope ? `:${part.slope.label}` : "");
      piece = { text: (indicators?.prefix ?? part.label) + detail, variable: [part.label, column], detail };
    }
    start += piece.text.length + 1;
    return piece;
  });
}

/** The rows that `keep` names, in its order, without those that `drop` names. */
export function chooseRows(
  rows: TermRow[],
  keep?: readonly string[],
  drop: readonly string[] = [],
): TermRow[] {
  const named = (name: string) => {
    const found = rows.filter(({ aliases }) => aliases.has(name));
    if (found.length === 0)
      throw unknownTerm(
        name,
        rows.flatMap(({ aliases }) => [...aliases]),
      );
    return found;
  };
  const dropped = new Set(drop.flatMap(named));
  return [...new Set(keep?.flatMap(named) ?? rows)].filter((row) => !dropped.has(row));
}

/** Refuses a name to be replaced that is neither a term's nor among `others`. */
export function checkRenamed(names: Iterable<string>, rows: TermRow[], others: readonly string[]): void {
  const own = rows.flatMap(({ name, pieces }) => [
    name,
    ...pieces.flatMap(({ text, variable }) => [text, ...variable]),
  ]);
  const known = [...own, ...others];
  for (const name of names) if (!known.includes(name)) throw unknownTerm(name, known);
}

/** A variable's new name also serves for its levels, its powers and its interactions. */
export function labelOf({ name, pieces }: TermRow, rename: ReadonlyMap<string, string>): string {
  const renamed = pieces.map(({ text, variable, detail }) => {
    const whole = variable.map((alias) => rename.get(alias)).find((label) => label !== undefined);
    return rename.get(text) ?? (whole && detail ? `${whole}: ${detail}` : whole);
  });
  if (renamed.every((label) => label === undefined)) return rename.get(name) ?? name;
  return rename.get(name) ?? renamed.map((label, at) => label ?? pieces[at].text).join(" × ");
}

function unknownTerm(name: string, known: readonly string[]): LeastsqError {
  return new LeastsqError("BAD_OPTION", `No model in the table has the term ${quote(name)}.`, {
    remedy: suggest(name, [...new Set(known)]),
    value: name,
  });
}
