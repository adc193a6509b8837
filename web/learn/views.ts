import { type Analysis, type CostFunction, formatNumber, type Model } from "leastsq";
import {
  type Chart,
  type ContourChart,
  type CostState,
  contourChart,
  costChart,
  type FitState,
  fitChart,
  type PictureOptions,
  ratesChart,
  type SliceState,
  type SurfaceState,
  surfaceChart,
} from "leastsq/charts";
import { byId, element, messageOf, setText } from "../shared/dom.ts";
import { pictureOptions } from "../shared/theme.ts";
import { onDrag } from "./drag.ts";
import { thetaName } from "./notation.ts";
import { type Run, ratesToCompare } from "./run.ts";
import type { Verdict } from "./verdict.ts";

/** What the views show. */
export interface Scene {
  readonly analysis: Analysis;
  readonly run: Run;
  readonly step: number;
  readonly verdict: Verdict;
  /** The positions in θ of the coefficients on the axes of the map and the surface. */
  readonly pair?: readonly [number, number];
  /** The model at a θ. */
  trialAt(theta: readonly number[]): Model;
}

const DEGREES_A_PIXEL = 0.5;

/** A place for a chart. It keeps the axes from frame to frame, and shows the reason where there is no chart. */
class View<State> {
  readonly holder: HTMLElement;
  #update?: (state: State) => void;

  constructor(id: string) {
    this.holder = byId(id);
  }

  forget(): void {
    this.#update = undefined;
  }

  move(changes: State): void {
    this.#update?.(changes);
  }

  show(stateOf: () => State, make: (options: State & PictureOptions) => Chart<State>): void {
    try {
      const state = stateOf();
      if (!this.#update) {
        const { node, update } = make({ ...state, ...pictureOptions(this.holder), subtitle: "" }).draw(
          document,
        );
        this.holder.replaceChildren(node);
        this.#update = update;
      }
      this.move(state);
    } catch (error) {
      this.forget();
      this.holder.replaceChildren(element("p", { className: "error" }, messageOf(error)));
    }
  }
}

const line = new View<FitState>("line-chart");
const contour = new View<SliceState>("contour-chart");
const surface = new View<SurfaceState>("surface-chart");
const curve = new View<CostState>("cost-chart");
const rates = new View<object>("rates-chart");

let shown: Scene | undefined;
/** The run that the axes of the cost curve were drawn for. */
let curveRun: Run | undefined;
let map: ContourChart | undefined;
let angles = { azimuth: 35, elevation: 28 };

/** Has the next frame draw new axes. */
export function forgetAxes(): void {
  for (const view of [line, contour, surface, curve, rates]) view.forget();
  shown = undefined;
  map = undefined;
}

export function showScene(scene: Scene): void {
  const { analysis, run, step, pair, trialAt } = scene;
  const { cost, costHistory } = run;
  const terms = pair && ([cost.terms[pair[0]], cost.terms[pair[1]]] as const);
  const theta = run.path[step];
  // The axes are set by one point, so that they stay still while the path grows or flies off.
  const zeros = theta.map(() => 0);
  const frame = {
    terms,
    theta: undefined,
    path: [cost.cost(run.path[0]) > cost.cost(zeros) ? run.path[0] : zeros],
  };
  // The surface's axes are too short for the names of the terms.
  const [xLabel, yLabel] =
    pair?.map((index) => (cost.scale === "none" ? "" : "Scaled ") + thetaName(index)) ?? [];
  const trail = { theta, path: run.path.slice(0, step + 1) };
  if (!curveRun || !fitsAxesOf(run, curveRun)) curve.forget();
  shown = scene;

  line.show(
    () => ({ trial: trialAt(theta) }),
    (options) => fitChart(analysis, { ...options, title: "The data and the current fit" }),
  );
  contour.show(
    () => trail,
    (options) => {
      map = contourChart(cost, { ...options, ...frame });
      return map;
    },
  );
  surface.show(
    () => ({ ...trail, ...angles }),
    (options) =>
      surfaceChart(cost, {
        ...options,
        ...frame,
        ...(map && rangesOf(map, cost, pair)),
        xLabel,
        yLabel,
        grid: 25,
      }),
  );
  curve.show(
    () => ({ costHistory, iteration: step }),
    (options) => {
      curveRun = run;
      return costChart(cost, { ...options, iterations: run.diverged ? undefined : run.steps });
    },
  );
  rates.show(
    () => ({}),
    (options) => ratesChart(cost, { ...options, alphas: ratesToCompare(cost) }),
  );
  showCaptions(scene);
}

function showCaptions({ run: { cost, costHistory, diverged }, step, verdict, pair }: Scene): void {
  const hasFlown = diverged && costHistory[step] > 3 * costHistory[0];
  const beyond = (holder: HTMLElement, what: string) =>
    holder.querySelector('[aria-description="Off the chart"]') ? ` ◇\u00a0${what} is off the chart.` : "";
  setText(
    byId("line-caption"),
    `Each thin line is a residual at the current θ.${hasFlown ? " The predictions are flying off the chart." : ""}`,
  );
  const others =
    cost.terms.length > 2
      ? " Only these two change: the others keep their start. The descent moves them all, so this is the shadow of its path."
      : "";
  setText(
    byId("contour-caption"),
    pair
      ? `Drag or tap to choose the start. × is the exact solution.${others}${beyond(contour.holder, "θ")}`
      : "",
  );
  const excess = formatNumber(100 * (costHistory[step] / cost.minimum - 1), 2);
  const stall =
    verdict.name === "Stalled" && cost.minimum > 0 && Number(excess) < 1e4
      ? ` Flat is not converged: the cost is still ${excess}% above the minimum.`
      : "";
  setText(
    byId("cost-caption"),
    `The whole run. The dot is the current step.${stall}${beyond(curve.holder, "The cost")}`,
  );
}

/** New axes are the dearest part of a frame, so a drag keeps them while the curve fills a fair share. */
function fitsAxesOf(run: Run, drawn: Run): boolean {
  if (run === drawn) return true;
  const [height, room] = [run, drawn].map(({ costHistory, cost }) => costHistory[0] - cost.minimum);
  return (
    !run.diverged &&
    !drawn.diverged &&
    run.steps === drawn.steps &&
    height <= 1.05 * room &&
    height > room / 4
  );
}

/** What a map has in view. Its middle is the optimum. */
function rangesOf(chart: ContourChart, cost: CostFunction, pair: Scene["pair"]) {
  const corner = chart.thetaAt(chart.width, 0);
  const [xRange, yRange] = (pair ?? []).map(
    (index) => [2 * cost.optimum[index] - corner[index], corner[index]] as const,
  );
  return { xRange, yRange };
}

/** Gives the start that a drag on the map chooses. It differs from the last only in the two on the axes. */
export function onThetaDrag(listener: (start: number[]) => void): void {
  onDrag(contour.holder, ([right, down], at) => {
    if (!map || !shown) return;
    const { run, step, pair } = shown;
    const [x, y] = map.pixelAt(run.path[step]);
    const zoom = map.width / contour.holder.clientWidth;
    const theta = at ? map.thetaAt(at[0] * zoom, at[1] * zoom) : map.thetaAt(x + right, y + down);
    // Six digits are finer than a pixel, and keep the shown command short.
    listener(
      run.start.map((value, index) => (pair?.includes(index) ? Number(theta[index].toPrecision(6)) : value)),
    );
  });
}

onDrag(surface.holder, ([right, down]) => {
  angles = {
    azimuth: angles.azimuth - right * DEGREES_A_PIXEL,
    elevation: Math.min(85, Math.max(5, angles.elevation + down * DEGREES_A_PIXEL)),
  };
  surface.move(angles);
});
