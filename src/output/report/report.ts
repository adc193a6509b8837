import type { Analysis } from "../../api/plan.ts";
import type { Warning } from "../../core/error.ts";
import { checkOptions, isFunction, isText } from "../../core/options.ts";
import { countOf, formatNumber } from "../../core/text.ts";
import { eventStudies } from "../../inference/event-study.ts";
import { profilesOf } from "../../inference/profiles.ts";
import type { FitResult } from "../../inference/result.ts";
import type { RowSample } from "../../inference/row-figures.ts";
import { Model } from "../../model/model.ts";
import {
  anovaRows,
  coefficientRows,
  diagnosticLines,
  effectRows,
  figureLines,
  inflationRows,
  testRows,
} from "../../model/print.ts";
import { profileChart } from "../plot/effect.ts";
import { PLOT_KINDS, type PlotKind } from "../plot/kinds.ts";
import { eventsPlot } from "../plot/plots.ts";
import { modelOf, sampleOf } from "../plot/subject.ts";
import { toSvg } from "../plot/svg.ts";
import { checkFit, isInTimeOrder, plainInflation } from "./checks.ts";
import { type Finding, findingsOf } from "./findings.ts";
import { type Content, html, list, type Markup, page, table } from "./html.ts";
import { picture, pictureGrid } from "./picture.ts";
import { leadingFindings, qualifyFindings, readFindings, readFit } from "./reading.ts";
import { listed, present } from "./wording.ts";

export interface ReportOptions {
  readonly title?: string;
  /** The name of the data, such as its file's. */
  readonly data?: string;
  /** Words a warning or a piece of advice for a reader who does not give options as the library takes them. */
  readonly respell?: (notice: Pick<Warning, "message" | "options">) => string;
}

type Captions = Partial<Record<PlotKind, string>>;

const FIT_PICTURES: Captions = {
  fit: "The closer the points lie to the line, the better the fit.",
  coefficients: "Each is in the units of its own term, so their sizes do not compare.",
  path: "Coefficients grow from zero as the penalty eases.",
};

const DESCENT_PICTURES: Captions = {
  cost: "The cost should fall at every step and level off at its minimum.",
  rates: "A larger learning rate is faster, until it diverges.",
  contour: "Each ring is one cost. Long, narrow rings make descent slow.",
  surface: "The cost is a bowl with one lowest point.",
};

const RESIDUAL_PICTURES: Captions = {
  residuals: "A shapeless cloud is good. A bend is a pattern that the model misses.",
  qq: "Normal errors lie along the line. Prediction intervals rely on that.",
  scale: "A level trend means that the errors have a constant spread.",
  leverage: "A row far to the right and far from zero sways the fit by itself.",
};

const EQUATION_TERMS = 40;

/**
 * One HTML page, needing no other file: the findings in plain words, the diagnostics, the table and the pictures that
 * apply. Given a model alone, it leaves out what needs the rows.
 *
 * @example
 * await writeFile("report.html", renderReport(analyze(houses, "price ~ area + district"), { data: "houses.csv" }));
 */
export function renderReport(
  subject: Analysis | Model | { readonly model: Model },
  options: ReportOptions = {},
): string {
  checkOptions(options, { title: isText, data: isText, respell: isFunction });
  const { data, respell = ({ message }) => message } = options;
  const model = modelOf(subject as Analysis);
  const sample = sampleOf(subject as Analysis);
  const drawn = sample ? { model, sample } : model;
  const fitted = Model.fitted(model);
  // The coefficients of a descent that stopped early say nothing about the data.
  const isSettled = model.descent?.converged ?? true;
  const profiles = isSettled ? profilesOf(fitted) : [];
  const findings = isSettled ? findingsOf(model, profiles, eventStudies(fitted, model.coefficients)) : [];
  const checks = checkFit(model, sample).map(({ text, options }) => respell({ message: text, options }));
  const result = shownResult(model, sample);
  const [durbinWatson, breuschPagan] = diagnosticLines(result);
  const tests = present([
    typeof result.diagnostics?.durbinWatson === "number" && durbinWatson,
    typeof result.diagnostics?.breuschPagan.pValue === "number" && breuschPagan,
  ]);
  return page(options.title ?? `Regression of ${model.response}`, [
    html`<p class="lead">${describeData(model, data)}</p>\n`,
    section("What it says", [
      list(readFindings(findings, profiles)),
      findings.length > 0 && html`<p class="note">${qualifyFindings(model)}</p>\n`,
    ]),
    section("Take note", [list(model.warnings.map((notice) => respell(notice)))]),
    section("Effects", [
      pictureGrid(leadingFindings(findings).flatMap((finding) => findingPicture(drawn, finding))),
    ]),
    section("The fit", [
      html`<p>${readFit(model)}</p>\n`,
      equation(model),
      table(coefficientRows(result)),
      list(figureLines(result)),
      ...[effectRows, testRows, anovaRows].map((rowsOf) => table(rowsOf(result))),
      pictures(drawn, FIT_PICTURES),
    ]),
    section("Gradient descent", [pictures(drawn, DESCENT_PICTURES)]),
    section("Diagnostics", [
      list(checks),
      pictures(drawn, RESIDUAL_PICTURES),
      list(tests),
      table(inflationRows(result)),
    ]),
  ]);
}

function section(heading: string, contents: readonly Content[]): Content {
  return contents.some(Boolean) && html`<h2>${heading}</h2>\n${contents}`;
}

function describeData(model: Model, data: string | undefined): string {
  const { subset, weights, frequency } = Model.fitted(model).design.spec;
  return present([
    `${model.formula}, on ${countOf(model.n, "row")}`,
    data && ` of ${data}`,
    subset && ` where ${subset}`,
    frequency && `, counted by ${frequency}`,
    weights && `, weighted by ${weights}`,
  ]).join("");
}

/** The result without the tests that have no value, or no meaning for these rows. */
function shownResult(model: Model, sample: RowSample | undefined): FitResult {
  const { firstStage, sargan, wuHausman, tests, diagnostics } = model;
  const valued = tests?.filter(({ pValue }) => pValue !== null);
  return {
    ...model.result,
    firstStage: firstStage?.filter(({ fStatistic }) => fStatistic !== null),
    sargan: sargan?.statistic === null ? undefined : sargan,
    wuHausman: wuHausman?.statistic === null ? undefined : wuHausman,
    tests: valued?.length ? valued : undefined,
    diagnostics: diagnostics && {
      ...diagnostics,
      durbinWatson: isInTimeOrder(model, sample) ? diagnostics.durbinWatson : null,
      vif: plainInflation(model),
    },
  };
}

function findingPicture(subject: Analysis | Model, { profile, study, isBackground }: Finding): Markup[] {
  if (study) return [picture((size) => eventsPlot(subject, { ...size, subtitle: "", term: study.label }))];
  if (!profile || isBackground) return [];
  // A ladder of levels takes the height that it needs.
  const isLadder = "levels" in profile;
  return [
    picture(({ width, height }) =>
      toSvg(profileChart(subject, profile, { width, height: isLadder ? undefined : height, subtitle: "" })),
    ),
  ];
}

function pictures(subject: Analysis | Model, captions: Captions): Content {
  const model = modelOf(subject);
  // A coefficient inside an interaction or a curve is no effect by itself, and would be read as one.
  const isAdditive = Model.fitted(model).design.terms.every(
    ([part, ...others]) => others.length === 0 && ("powers" in part ? part.powers.length === 1 : !part.slope),
  );
  const own: Partial<Record<PlotKind, object>> = {
    fit: { title: "The data and the fit" },
    coefficients: { subtitle: "", height: undefined },
    path: { subtitle: "", height: 580 },
  };
  const figures = (Object.keys(captions) as PlotKind[]).flatMap((kind) => {
    const { plot, applies, needsRows } = PLOT_KINDS[kind];
    if (!applies(model) || (needsRows && !sampleOf(subject)) || (kind === "coefficients" && !isAdditive))
      return [];
    // The page already gives the formula, which is the subtitle of most pictures.
    const options = own[kind] ?? (kind in RESIDUAL_PICTURES ? { subtitle: "" } : { height: 420 });
    return [picture((size) => plot(subject as Analysis, { ...size, ...options }), captions[kind])];
  });
  return pictureGrid(figures);
}

function equation({ response, coefficients, hasIntercept, digits, absorbed }: Model): Markup {
  const terms = coefficients.flatMap(({ term, estimate }, index) =>
    estimate ? [{ estimate, name: hasIntercept && index === 0 ? "" : ` × ${term}` }] : [],
  );
  const parts = present([
    ...terms
      .slice(0, EQUATION_TERMS)
      .map(
        ({ estimate, name }) =>
          `${estimate < 0 ? "−" : "+"} ${formatNumber(Math.abs(estimate), digits)}${name}`,
      ),
    terms.length > EQUATION_TERMS && `+ ${countOf(terms.length - EQUATION_TERMS, "more term")}`,
    absorbed &&
      `+ the effect${absorbed.length > 1 ? "s" : ""} of ${listed(absorbed.map(({ term }) => term))}`,
  ]);
  const [first = "0", ...rest] = parts;
  const spans = [`${response} ≈`, first.replace(/^\+ /, ""), ...rest].map(
    (part) => html`<span>${part}</span> `,
  );
  return html`<p class="formula">${spans}</p>\n`;
}
