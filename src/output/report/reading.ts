// A fit in plain words. Every sentence is about association: a regression cannot tell cause.
import { countOf, formatNumber } from "../../core/text.ts";
import type { Coefficient } from "../../inference/result.ts";
import { Model } from "../../model/model.ts";
import { formatPValue } from "../../model/print.ts";
import { entry } from "../../wasm/matrix.ts";

const MOST_TERMS = 6;

const rounded = (value: number) => formatNumber(value, 3);

export function readFit(model: Model): string[] {
  return [...overall(model), ...terms(model), ...cautions(model)];
}

function overall(model: Model): string[] {
  const { response, rSquared, sigma, fPValue, crossValidation, level, penalty } = model;
  const sentences: string[] = [];
  if (rSquared !== null && rSquared < 0) {
    sentences.push(
      `These coefficients predict ${response} worse than ${model.hasIntercept ? "its mean" : "0"} does.`,
    );
  } else if (rSquared !== null) {
    // Rounding must not turn a close fit into a perfect one.
    const share = rSquared < 1 && rSquared > 0.9995 ? "over 99.9" : rounded(100 * rSquared);
    const about = model.hasIntercept ? "" : " about zero";
    sentences.push(`The model accounts for ${share}% of the variation of ${response}${about} in these rows.`);
  }
  if (sigma) {
    const weight = model.weights === undefined ? "" : " of weight 1";
    sentences.push(`A typical row${weight} lies about ${rounded(sigma)} from its fitted value.`);
  }
  if (fPValue !== null) {
    const verdict =
      fPValue < 1 - level ? "explain more than chance would" : "explain no more than chance might";
    sentences.push(`Together, the predictors ${verdict} (p ${formatPValue(fPValue)}).`);
  }
  if (crossValidation) {
    sentences.push(`On rows held out of the fit, the typical error is ${rounded(crossValidation.rmse)}.`);
  }
  if (penalty?.lambda === 0)
    sentences.push("At λ = 0 the penalty changes nothing. Fit without it to get p-values.");
  else if (penalty) {
    const zeros = model.coefficients.filter(({ estimate }) => estimate === 0).length;
    const removed = zeros > 0 ? `, and sets ${countOf(zeros, "coefficient")} to zero` : "";
    sentences.push(`The penalty shrinks the coefficients on purpose${removed}, so they have no p-values.`);
  }
  return sentences.length > 0 ? [sentences.join(" ")] : [];
}

function terms(model: Model): string[] {
  if (model.descent && !model.descent.converged) return [];
  const { design, solution } = Model.fitted(model);
  const { predictors, levels } = solution.columns;
  const inputs = design.terms.map((parts) => [...new Set(parts.flatMap((part) => design.columnsOf(part)))]);
  const uses = new Map<string, number>();
  for (const name of inputs.flat()) uses.set(name, (uses.get(name) ?? 0) + 1);
  const others = design.terms.length > 1 ? ", with the other predictors held fixed" : "";

  const aliased = [...predictors.keys()].filter((column) => model.coefficients[column].estimate === null);
  const readable: { coefficient: Coefficient; subject: string }[] = [];
  const joint = new Set<string>();
  const tangled = design.terms.map(
    (parts, term) => parts.length > 1 || inputs[term].some((name) => uses.get(name) !== 1),
  );
  predictors.forEach(({ term, name }, column) => {
    const coefficient = model.coefficients[column];
    if (term < 0 || !coefficient.estimate) return;
    const [part] = design.terms[term];
    // A term that an aliased one is made of has taken on its effect too.
    const absorbs = aliased.some((other) => Math.abs(entry(solution.inverse, column, other)) > 1e-14);
    if (absorbs || tangled[term] || ("powers" in part && part.powers.length > 1)) {
      for (const input of inputs[term]) joint.add(input);
    } else if ("powers" in part) {
      const isDate = design.inputs.some((input) => input.name === name && input.type === "date");
      readable.push({
        coefficient,
        subject: isDate ? `For each day later in ${name}` : `For each increase of 1 in ${name}`,
      });
    } else if (model.hasIntercept) {
      const level = name.slice(part.label.length);
      readable.push({
        coefficient,
        subject: `Where ${part.label} is ${level} rather than ${levels[part.factor][0]}`,
      });
    }
  });

  const unclear = readable.filter(
    ({ coefficient: { pValue } }) => pValue !== null && pValue >= 1 - model.level,
  );
  const clear = readable
    .filter((item) => !unclear.includes(item))
    .sort((a, b) => Math.abs(b.coefficient.statistic ?? 0) - Math.abs(a.coefficient.statistic ?? 0));
  const sentences = clear
    .slice(0, MOST_TERMS)
    .map(({ coefficient: { estimate, confLow, confHigh }, subject }) => {
      const sign = Math.sign(estimate ?? 0);
      const ends = [confLow, confHigh]
        .flatMap((end) => (end === null ? [] : [sign * end]))
        .sort((a, b) => a - b);
      const interval =
        ends.length === 2
          ? ` (${formatNumber(100 * model.level)}% interval ${ends.map(rounded).join(" to ")})`
          : "";
      const change = `${rounded(Math.abs(estimate ?? 0))} ${sign > 0 ? "higher" : "lower"}`;
      return `${subject}, ${model.response} is on average ${change}${interval}${others}.`;
    });
  if (clear.length > MOST_TERMS)
    sentences.push(`The table has ${clear.length - MOST_TERMS} more such terms.`);
  if (unclear.length > 0) {
    const names = listed(unclear.map(({ coefficient }) => coefficient.term));
    sentences.push(
      `The data cannot tell the sign of ${names}: ${unclear.length > 1 ? "their intervals include" : "its interval includes"} 0.`,
    );
  }
  if (joint.size > 0) {
    sentences.push(
      `The effect of ${listed([...joint])} is not that of any one coefficient. Compare predictions instead.`,
    );
  }
  if (readable.length > 0) sentences.push("These are associations in the data; they need not be causes.");
  return sentences;
}

function cautions({ diagnostics, se, hasInference, n }: Model): string[] {
  if (!diagnostics || !hasInference) return [];
  const { breuschPagan, durbinWatson, vif } = diagnostics;
  const inflated = vif.filter((row) => (row.vif ?? 0) > 10).map(({ term }) => term);
  // Without correlation the statistic is near 2, with a standard deviation of 2 / √n.
  const serial = durbinWatson !== null && Math.abs(durbinWatson - 2) > Math.max(0.5, 6 / Math.sqrt(n));
  return [
    se === "classical" &&
      (breuschPagan.pValue ?? 1) < 0.01 &&
      `The residuals' spread changes with the predictors (Breusch–Pagan p ${formatPValue(breuschPagan.pValue)}), so these standard errors may mislead. Robust ones, such as HC3, allow for it.`,
    serial &&
      `Neighbouring rows have related residuals (Durbin–Watson ${rounded(durbinWatson)}). If their order means something, as time does, the standard errors may mislead.`,
    inflated.length > 0 &&
      `Other terms nearly repeat ${listed(inflated)} (variance inflation above 10), so the separate coefficients are uncertain even where predictions are good.`,
  ].filter((sentence) => typeof sentence === "string");
}

function listed(names: readonly string[]): string {
  const shown = names.length > 8 ? [...names.slice(0, 7), `${names.length - 7} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown[0];
}
