import { type Analysis, type CostFunction, fit } from "leastsq";
import {
  type Chart,
  type ContourChart,
  type CostState,
  contourChart,
  costChart,
  type FitState,
  fitChart,
  type PictureOptions,
  type SliceState,
  type SurfaceState,
  surfaceChart,
} from "leastsq/charts";
import { byId, element, messageOf } from "../shared/dom.ts";
import { pictureOptions } from "../shared/theme.ts";
import { onDrag } from "./drag.ts";
import type { Run } from "./run.ts";

/** What the four views show. */
export interface Scene {
  readonly analysis: Analysis;
  readonly run: Run;
  readonly step: number;
  /** The terms on the axes of the map and the surface. */
  readonly terms?: readonly [string, string];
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

let shown: Scene | undefined;
/** The run that the axes of the cost curve were drawn for. */
let curveRun: Run | undefined;
let map: ContourChart | undefined;
let angles = { azimuth: 35, elevation: 28 };

/** Has the next frame draw new axes. */
export function forgetAxes(): void {
  for (const view of [line, contour, surface, curve]) view.forget();
  shown = undefined;
  map = undefined;
}

export function showScene(scene: Scene): void {
  const { analysis, run, step, terms } = scene;
  const { cost, costHistory } = run;
  const theta = run.path[step];
  // The axes are set by one point, so that they stay still while the path grows or flies off.
  const zeros = theta.map(() => 0);
  const frame = {
    terms,
    theta: undefined,
    path: [cost.cost(run.path[0]) > cost.cost(zeros) ? run.path[0] : zeros],
  };
  const trail = { theta, path: run.path.slice(0, step + 1) };
  if (!curveRun || !fitsAxesOf(run, curveRun)) curve.forget();
  shown = scene;

  line.show(
    // A descent of no steps is the model at this θ.
    () => ({ trial: fit(analysis.model.summary, { theta, iterations: 0, scale: cost.scale }) }),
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
      surfaceChart(cost, { ...options, ...frame, ...(map && rangesOf(map, cost, terms)), grid: 25 }),
  );
  curve.show(
    () => ({ costHistory, iteration: step }),
    (options) => {
      curveRun = run;
      return costChart(cost, { ...options, iterations: run.diverged ? undefined : run.steps });
    },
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
function rangesOf(chart: ContourChart, cost: CostFunction, terms: Scene["terms"]) {
  const corner = chart.thetaAt(chart.width, 0);
  const [xRange, yRange] = (terms ?? []).map((term) => {
    const index = cost.terms.indexOf(term);
    return [2 * cost.optimum[index] - corner[index], corner[index]] as const;
  });
  return { xRange, yRange };
}

export function onThetaDrag(listener: (theta: number[]) => void): void {
  onDrag(contour.holder, ([right, down], at) => {
    if (!map || !shown) return;
    const [x, y] = map.pixelAt(shown.run.path[shown.step]);
    const zoom = map.width / contour.holder.clientWidth;
    listener(at ? map.thetaAt(at[0] * zoom, at[1] * zoom) : map.thetaAt(x + right, y + down));
  });
}

onDrag(surface.holder, ([right, down]) => {
  angles = {
    azimuth: angles.azimuth - right * DEGREES_A_PIXEL,
    elevation: Math.min(85, Math.max(5, angles.elevation + down * DEGREES_A_PIXEL)),
  };
  surface.move(angles);
});
