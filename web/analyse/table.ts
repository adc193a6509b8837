import { formatNumber, formatPValue, type Model } from "leastsq";
import { byId, element, showFigures, table } from "../shared/dom.ts";

/** The regression table, with the digits that the command line prints. */
export function showTable(model: Model): void {
  const tail = 50 * (1 - model.level);
  const ends = [tail, 100 - tail].map((share) => `${formatNumber(share)}%`);
  const aliased = new Set(model.aliased);
  const rows = model.coefficients.map(({ term, estimate, stdError, statistic, pValue, confLow, confHigh }) =>
    estimate === null && aliased.has(term)
      ? [term, "aliased", "", "", "", "", ""]
      : [
          term,
          formatNumber(estimate),
          formatNumber(stdError),
          formatNumber(statistic, 4),
          formatPValue(pValue),
          formatNumber(confLow),
          formatNumber(confHigh),
        ],
  );
  byId("coefficients").replaceChildren(table(["Term", "Estimate", "Std. error", "t", "p", ...ends], rows));

  showFigures(byId("figures"), [
    ["Rows used", model.n.toLocaleString("en-US")],
    [model.hasIntercept ? "R²" : "R² (uncentred)", formatNumber(model.rSquared)],
    ["Adjusted R²", formatNumber(model.adjRSquared)],
    ["Residual std. error", formatNumber(model.sigma)],
    ["F", formatNumber(model.fStatistic, 5)],
    ["p of F", formatPValue(model.fPValue)],
    ["AIC", formatNumber(model.aic)],
  ]);
  byId("warnings").replaceChildren(...model.warnings.map(({ message }) => element("li", {}, message)));
}
