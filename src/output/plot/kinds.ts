import { eventStudies } from "../../inference/event-study.ts";
import { profilesOf } from "../../inference/profiles.ts";
import { whyNoLeverage } from "../../inference/second-pass/figures.ts";
import { Model } from "../../model/model.ts";
import { COEFFICIENTS_RULES } from "./coefficients.ts";
import { CONTOUR_RULES } from "./contour.ts";
import { COST_RULES } from "./cost.ts";
import { EFFECT_RULES } from "./effect.ts";
import { EVENTS_RULES } from "./events.ts";
import { FIT_PLOT_RULES } from "./fit.ts";
import { PICTURE_RULES } from "./options.ts";
import { PATH_PLOT_RULES } from "./path.ts";
import {
  coefficientsPlot,
  contourPlot,
  costPlot,
  effectPlot,
  eventsPlot,
  fitPlot,
  leveragePlot,
  pathPlot,
  qqPlot,
  ratesPlot,
  residualsPlot,
  scalePlot,
  scatterPlot,
  surfacePlot,
} from "./plots.ts";
import { RATES_RULES } from "./rates.ts";
import { SCATTER_RULES } from "./scatter.ts";
import { SURFACE_RULES } from "./surface.ts";

const always = () => true;
const hasPredictor = (model: Model) => model.columns.length > 0;
const descended = (model: Model) => model.descent !== undefined;
const descendedInTwo = (model: Model) => (model.descent?.theta.length ?? 0) >= 2;
const hasStandardisedResiduals = (model: Model) => model.hasInference && (model.sigma ?? 0) > 0;
const hasLeverage = (model: Model) => hasStandardisedResiduals(model) && !whyNoLeverage(Model.fitted(model));
const hasEffect = (model: Model) => profilesOf(Model.fitted(model)).some(({ isKnown }) => isKnown);
const hasEvents = (model: Model) => eventStudies(Model.fitted(model), model.coefficients).length > 0;
const hasSlope = (model: Model) =>
  model.coefficients.slice(model.hasIntercept ? 1 : 0).some(({ estimate }) => estimate !== null);

/**
 * Every picture by its name on the command line. One that `needsRows` takes what `analyze` returns; the others
 * take a model too. `applies` says whether it belongs in an account of the model: a descent, say, can be drawn
 * for an exact fit, but tells nothing about it. `rules` has an entry for each of its options.
 * @example
 * const kinds = Object.values(PLOT_KINDS).filter(({ applies }) => applies(analysis.model));
 * const pictures = kinds.map(({ plot }) => plot(analysis));
 */
export const PLOT_KINDS = {
  scatter: { plot: scatterPlot, rules: SCATTER_RULES, needsRows: true, applies: hasPredictor },
  fit: { plot: fitPlot, rules: FIT_PLOT_RULES, needsRows: true, applies: hasPredictor },
  cost: { plot: costPlot, rules: COST_RULES, needsRows: false, applies: descended },
  surface: { plot: surfacePlot, rules: SURFACE_RULES, needsRows: false, applies: descendedInTwo },
  contour: { plot: contourPlot, rules: CONTOUR_RULES, needsRows: false, applies: descendedInTwo },
  rates: { plot: ratesPlot, rules: RATES_RULES, needsRows: false, applies: descended },
  residuals: { plot: residualsPlot, rules: PICTURE_RULES, needsRows: true, applies: always },
  qq: { plot: qqPlot, rules: PICTURE_RULES, needsRows: true, applies: hasStandardisedResiduals },
  scale: { plot: scalePlot, rules: PICTURE_RULES, needsRows: true, applies: hasStandardisedResiduals },
  leverage: { plot: leveragePlot, rules: PICTURE_RULES, needsRows: true, applies: hasLeverage },
  coefficients: { plot: coefficientsPlot, rules: COEFFICIENTS_RULES, needsRows: false, applies: hasSlope },
  effect: { plot: effectPlot, rules: EFFECT_RULES, needsRows: false, applies: hasEffect },
  events: { plot: eventsPlot, rules: EVENTS_RULES, needsRows: false, applies: hasEvents },
  path: {
    plot: pathPlot,
    rules: PATH_PLOT_RULES,
    needsRows: false,
    applies: (model: Model) => model.penalty !== undefined && hasSlope(model),
  },
} as const;

export type PlotKind = keyof typeof PLOT_KINDS;
