import { formatNumber, LeastsqError, type Model } from "leastsq";
import type { Figures, Row } from "../shared/prediction-form.ts";

/** The prediction with its intervals. For a response such as log(y), they follow in the units of y as well. */
export function predictionFigures(model: Model, row: Row): Figures {
  const [value] = model.predict([row]);
  const figures: Figures = [
    [`Predicted ${model.response}`, formatNumber(value)],
    ...intervals(model, row, "formula"),
  ];
  const undone = undoneResponse(model, row);
  if (undone === undefined || undone === value) return figures;
  return [
    ...figures,
    ["Predicted median, in the data's units", formatNumber(undone)],
    ...intervals(model, row, "response"),
  ];
}

function undoneResponse(model: Model, row: Row): number | undefined {
  try {
    return model.predict([row], { scale: "response" })[0];
  } catch (error) {
    // Some responses, such as a ratio of two columns, cannot be undone.
    if (error instanceof LeastsqError) return undefined;
    throw error;
  }
}

function intervals(model: Model, row: Row, scale: "formula" | "response"): Figures {
  if (!model.hasInference || model.absorbed || model.dfResidual === 0) return [];
  return (["confidence", "prediction"] as const).map((interval) => {
    const [{ lower, upper }] = model.predictInterval([row], { interval, scale });
    const centre = scale === "formula" ? "the mean" : "that median";
    const of = interval === "confidence" ? centre : `one new row${model.weights ? " of weight 1" : ""}`;
    return [
      `${formatNumber(100 * model.level)}% ${interval} interval, for ${of}`,
      `${formatNumber(lower)} to ${formatNumber(upper)}`,
    ];
  });
}
