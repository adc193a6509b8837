// A fit in plain words: its findings, then what qualifies them.
import { countOf } from "../../core/text.ts";
import type { Profile } from "../../inference/profiles.ts";
import { Model } from "../../model/model.ts";
import { formatPValue } from "../../model/print.ts";
import type { Finding } from "./findings.ts";
import { listed, present, spoken } from "./wording.ts";

const MOST_FINDINGS = 6;

/** The findings that get a sentence and a picture of their own. */
export function leadingFindings(findings: readonly Finding[]): Finding[] {
  const isDropped = ({ profile }: Finding) =>
    profile?.effects.length && profile.effects.every(({ estimate }) => estimate === 0);
  return findings.filter((finding) => !isDropped(finding)).slice(0, MOST_FINDINGS);
}

/** The leading findings, and a line for each kind of the others. */
export function readFindings(findings: readonly Finding[], profiles: readonly Profile[]): string[] {
  const leading = leadingFindings(findings);
  const others = findings.filter((finding) => !leading.includes(finding));
  const [clear, unclear] = [false, true].map((wanted) =>
    others.filter(({ isUnclear = false }) => isUnclear === wanted).map(({ name }) => name),
  );
  const unknown = profiles.filter(({ isKnown }) => !isKnown).map(({ name }) => name);
  return present([
    ...leading.map(({ text }) => text),
    clear.length > 0 && `The table also gives ${listed(clear)}.`,
    unclear.length > 0 && `The fit shows no clear effect of ${listed(unclear)}.`,
    unknown.length > 0 &&
      `The data cannot tell the effect of ${listed(unknown)} apart from the rest of the model.`,
  ]);
}

/** What every finding is to be read with. */
export function qualifyFindings(model: Model): string {
  const { design } = Model.fitted(model);
  const { absorbed, firstStage, weights, effects } = model;
  const fixed = present([
    design.terms.length > 1 &&
      new Set(design.terms.flat().flatMap((part) => design.columnsOf(part))).size > 1 &&
      "the other predictors",
    absorbed && `the effects of ${listed(absorbed.map(({ term }) => term))}`,
  ]);
  return present([
    fixed.length > 0 && `Each holds ${fixed.join(" and ")} fixed.`,
    weights !== undefined && !effects && "Averages are weighted as the fit is.",
    firstStage
      ? "An instrumented effect is a cause only if the instruments act on the response in no other way."
      : "These are associations in the data; they need not be causes.",
  ]).join(" ");
}

/** How well the model fits as a whole. */
export function readFit(model: Model): string {
  const {
    absorbed,
    withinRSquared,
    firstStage,
    response,
    rSquared,
    sigma,
    fPValue,
    crossValidation,
    level,
    penalty,
  } = model;
  const sentences: string[] = [];
  const isCentred = model.hasIntercept || absorbed;
  if (firstStage) {
    const terms = listed(firstStage.map(({ term }) => term));
    sentences.push(
      `The fit uses only the part of ${terms} that the instruments move, so R² does not judge it.`,
    );
  } else if (rSquared !== null && rSquared < 0) {
    sentences.push(`These coefficients predict ${response} worse than ${isCentred ? "its mean" : "0"} does.`);
  } else if (rSquared !== null) {
    const about = isCentred ? "" : " about zero";
    sentences.push(
      `The model accounts for ${percent(rSquared)} of the variation of ${response}${about} in these rows.`,
    );
    if (typeof withinRSquared === "number" && model.coefficients.length > 0)
      sentences.push(
        `The predictors account for ${percent(withinRSquared)} of what the absorbed effects leave.`,
      );
  }
  if (sigma) {
    const weight = model.weights === undefined ? "" : ", at weight 1,";
    sentences.push(`The errors' standard deviation${weight} is estimated at ${spoken(sigma)}.`);
  }
  if (fPValue !== null) {
    const verdict =
      fPValue < 1 - level ? "explain more than chance would" : "explain no more than chance might";
    sentences.push(`Together, the predictors ${verdict} (p ${formatPValue(fPValue)}).`);
  }
  if (crossValidation) {
    sentences.push(
      `On rows held out of the fit, the root mean squared error is ${spoken(crossValidation.rmse)}.`,
    );
  }
  if (penalty?.lambda === 0)
    sentences.push("At λ = 0 the penalty changes nothing. Fit without it to get p-values.");
  else if (penalty) {
    const zeros = model.coefficients.filter(({ estimate }) => estimate === 0).length;
    const removed = zeros > 0 ? `, and sets ${countOf(zeros, "coefficient")} to zero` : "";
    sentences.push(`The penalty shrinks the coefficients on purpose${removed}, so they have no p-values.`);
  }
  return sentences.join(" ");
}

function percent(share: number): string {
  // Rounding must not turn a close fit into a perfect one.
  return `${share < 1 && share > 0.9995 ? "over 99.9" : spoken(100 * share)}%`;
}
