import * as Plot from "@observablehq/plot";
import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { checkOptions, isText, type Rules } from "../../core/options.ts";
import { countOf, quote, suggest } from "../../core/text.ts";
import { DAY } from "../../data/cells/dates.ts";
import { type EventStudy, eventStudies } from "../../inference/event-study.ts";
import { Model } from "../../model/model.ts";
import { type Axis, dateAxis, extent, linearAxis, namedAxis, wholeAxis } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import { estimateMarks } from "./estimates.ts";
import { PICTURE_RULES, type PictureOptions } from "./options.ts";
import { Panel } from "./panel.ts";
import { makeSheet } from "./sheet.ts";
import { modelOf } from "./subject.ts";

export interface EventsOptions extends PictureOptions {
  /** The `i()` term to draw, as the formula writes it; the first unless given. */
  readonly term?: string;
}

export const EVENTS_RULES: Rules<EventsOptions> = { ...PICTURE_RULES, term: isText };

/** The coefficients of an `i()` term over time, with their intervals and the reference at 0. */
export function eventsChart(subject: Model | Analysis, options: EventsOptions = {}): Chart {
  checkOptions(options, EVENTS_RULES);
  const model = modelOf(subject);
  const study = chooseStudy(model, options.term);
  const { periods, period, slope } = study;
  const { axis, positions } = placePeriods(study);
  const { keys, marks, reach } = estimateMarks(
    periods.map(({ coefficient, isReference }, index) => ({
      place: positions[index],
      figures: coefficient,
      isReference,
    })),
    "upright",
    model.level,
    options,
  );
  const unknown = periods.filter(({ coefficient, isReference }) => !coefficient && !isReference).length;
  const sheet = makeSheet(options, {
    title: slope ? `Coefficient of ${slope} by ${period}` : `Effect of ${period}`,
    subtitle: model.formula,
    keys,
    footnote: unknown > 0 ? `${countOf(unknown, "period")} left out: aliased or not identified` : undefined,
  });
  const panel = new Panel(sheet, axis, linearAxis(`Change in ${model.response}`, reach), options);
  const references = axis.named ? [] : positions.filter((_, index) => periods[index].isReference);
  const { muted } = sheet.palette;
  return makeChart(sheet, [
    panel.axes,
    panel.layer(
      Plot.ruleY([0], { stroke: muted }),
      Plot.ruleX(references, { stroke: muted, strokeDasharray: "5 4" }),
      marks(panel),
    ),
  ]);
}

function chooseStudy(model: Model, term: string | undefined): EventStudy {
  const studies = eventStudies(Model.fitted(model), model.coefficients);
  if (studies.length === 0) {
    throw new LeastsqError("UNSUPPORTED", "The model has no i() term whose coefficients the data can tell.", {
      remedy: "Write one with a reference period, as in y ~ i(year, treated, ref = 2019) | firm + year.",
    });
  }
  const unspaced = (text: string) => text.replaceAll(" ", "");
  const study = studies.find(({ label }) => term === undefined || unspaced(label) === unspaced(term));
  if (study) return study;
  const labels = studies.map(({ label }) => label);
  throw new LeastsqError("BAD_OPTION", `The model has no i() term ${quote(term)}.`, {
    remedy: suggest(String(term), labels),
  });
}

function placePeriods({ periods, period, scale }: EventStudy): { axis: Axis; positions: number[] } {
  const levels = periods.map(({ level }) => level);
  // Only a date with no time of day is read the same way in every time zone.
  const positions = levels.map((level) =>
    scale === "date" && level.length === 10 ? Date.parse(level) / DAY : Number(level),
  );
  if (!scale || !positions.every(Number.isFinite))
    return { axis: namedAxis(period, levels), positions: [...levels.keys()] };
  const axisOf = scale === "date" ? dateAxis : positions.every(Number.isInteger) ? wholeAxis : linearAxis;
  return { axis: axisOf(period, extent(positions, 0.06)), positions };
}
