// The figures of a step: θ beside the exact solution, the next update, and a prediction.
import { formatNumber } from "leastsq";
import { byId, showRows } from "../shared/dom.ts";
import { PredictionForm } from "../shared/prediction-form.ts";
import { brief, thetaName } from "./notation.ts";
import type { Scene } from "./views.ts";

const prediction = new PredictionForm(byId("learn-predict"));

export function showReadout(scene: Scene): void {
  const { analysis, run, step, trialAt } = scene;
  const { cost, alpha } = run;
  const theta = run.path[step];
  const isScaled = cost.scale !== "none";

  byId("now").textContent =
    `J = ${brief(run.costHistory[step])}, ${isScaled ? "scaled " : ""}θ = (${theta.map(brief).join(", ")})`;
  const rows = cost.terms.map((term, index) => [
    `${isScaled ? "Scaled " : ""}${thetaName(index)} ${term}`,
    brief(theta[index]),
    brief(cost.optimum[index]),
  ]);
  const costs = ["Cost J", brief(run.costHistory[step]), brief(cost.minimum)];
  showRows(byId("readout"), [["Value", "Now", "Exact"], costs, ...rows]);

  byId("unscaled").hidden = !isScaled;
  if (isScaled) showRows(byId("data-units"), rowsInDataUnits(scene));

  const updates = cost.gradient(theta).map((slope, index) => {
    const times = slope < 0 ? `(${brief(slope)})` : brief(slope);
    return `${thetaName(index)} := ${brief(theta[index])} − ${formatNumber(alpha)} × ${times} = ${brief(theta[index] - alpha * slope)}`;
  });
  byId("next-step").textContent = updates.join("\n");

  const { model } = analysis;
  prediction.show(model, (row) => [
    [`${model.response}, from the current θ`, brief(trialAt(theta).predict([row])[0])],
    ["From the exact solution", brief(trialAt(cost.optimum).predict([row])[0])],
  ]);
}

function rowsInDataUnits({ run: { cost, path }, step }: Scene): string[][] {
  const [now, exact] = [path[step], cost.optimum].map((theta) => cost.toEstimates(theta));
  const rows = cost.terms.map((term, index) => [
    term,
    brief(now[index]),
    brief(exact[index]),
    ...(term === "(Intercept)" ? [] : [brief(cost.center[index]), brief(cost.spread[index])]),
  ]);
  return [["In the data's units", "Now", "Exact", "μ", "σ"], ...rows];
}
