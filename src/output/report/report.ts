import type { Analysis } from "../../api/plan.ts";
import { checkOptions, isText } from "../../core/options.ts";
import { countOf, formatNumber } from "../../core/text.ts";
import type { Model } from "../../model/model.ts";
import {
  anovaRows,
  coefficientRows,
  diagnosticLines,
  figureLines,
  inflationRows,
} from "../../model/print.ts";
import { PLOT_KINDS, type PlotKind } from "../plot/kinds.ts";
import { modelOf } from "../plot/subject.ts";
import { html, type Markup, page, picture, table } from "./html.ts";
import { readFit } from "./reading.ts";

export interface ReportOptions {
  readonly title?: string;
}

const SECTIONS: Record<string, Partial<Record<PlotKind, string>>> = {
  "The fit": {
    fit: "The closer the points lie to the line, the better the fit.",
    coefficients: "An interval that crosses zero leaves the sign of its term open.",
    path: "Coefficients grow from zero as the penalty eases.",
  },
  "Gradient descent": {
    cost: "The cost should fall at every step and level off at its minimum.",
    rates: "A larger learning rate is faster, until it diverges.",
    contour: "Each ring is one cost. Long, narrow rings make descent slow.",
    surface: "The cost is a bowl with one lowest point.",
  },
  Residuals: {
    residuals: "A shapeless cloud is good. A bend is a pattern that the model misses.",
    qq: "Normal errors lie along the line. Prediction intervals rely on that.",
    scale: "A level trend means that the errors have a constant spread.",
    leverage: "A row far to the right and far from zero sways the fit by itself.",
  },
};

const EQUATION_TERMS = 40;

/**
 * One HTML page, needing no other file, with the equation, the table, the pictures that apply and a plain reading.
 * Given a model alone, it leaves out the pictures that draw rows.
 *
 * @example
 * await writeFile("report.html", renderReport(analyze(houses, "price ~ area + district")));
 */
export function renderReport(
  subject: Analysis | Model | { readonly model: Model },
  options: ReportOptions = {},
): string {
  checkOptions(options, { title: isText });
  const model = modelOf(subject as Analysis);
  const hasRows = "sample" in subject && Boolean(subject.sample);
  const list = (items: readonly string[]) =>
    html`<ul>${items.map((item) => html`<li>${item}</li>\n`)}</ul>\n`;
  const tableOf = (rows: string[][]) => rows.length > 0 && table(rows);
  const pictures = Object.entries(SECTIONS).map(([heading, captions]) => {
    const figures = Object.entries(captions).flatMap(([kind, caption]) => {
      const { plot, applies, needsRows } = PLOT_KINDS[kind as PlotKind];
      if (!applies(model) || (needsRows && !hasRows)) return [];
      return [picture(plot((hasRows ? subject : model) as Analysis, { width: 480 }), caption)];
    });
    return figures.length > 0 && html`<h2>${heading}</h2>\n<div class="pictures">${figures}</div>\n`;
  });
  const reading = readFit(model);
  return page(options.title ?? `Regression of ${model.response}`, [
    html`<p class="lead">${model.formula}, on ${countOf(model.n, "row")}</p>\n`,
    equation(model),
    reading.length > 0 && html`<h2>What it says</h2>\n${list(reading)}`,
    model.warnings.length > 0 &&
      html`<h2>Take note</h2>\n${list(model.warnings.map(({ message }) => message))}`,
    html`<h2>Coefficients</h2>\n${table(coefficientRows(model))}`,
    list([...figureLines(model), ...diagnosticLines(model)]),
    tableOf(anovaRows(model)),
    tableOf(inflationRows(model)),
    pictures,
  ]);
}

function equation({ response, coefficients, intercept }: Model): Markup {
  const terms = coefficients.flatMap(({ term, estimate }, index) =>
    estimate ? [{ estimate, name: intercept && index === 0 ? "" : ` × ${term}` }] : [],
  );
  const parts = terms.slice(0, EQUATION_TERMS).map(({ estimate, name }, index) => {
    const sign = estimate < 0 ? "− " : index > 0 ? "+ " : "";
    return html`<span>${sign}${formatNumber(Math.abs(estimate))}${name}</span> `;
  });
  const rest = terms.length > EQUATION_TERMS && `+ ${countOf(terms.length - EQUATION_TERMS, "more term")}`;
  return html`<p class="formula"><span>${response} ≈</span> ${terms.length > 0 ? parts : 0}${rest}</p>\n`;
}
