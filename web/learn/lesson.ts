// The Learn view. It has one run, which its controls replace and every chart and figure follows.
import { type Analysis, fit, formatNumber, type Model } from "leastsq";
import { isCurrent } from "../form/request.ts";
import { codeView } from "../shared/code-view.ts";
import { byId, element, messageOf, onWidthChange, setText, showError } from "../shared/dom.ts";
import { formatCount, readNumber, whyNoNumber } from "../shared/numbers.ts";
import { type Fit, follow } from "../state.ts";
import type { FitRequest } from "../work/protocol.ts";
import { thetaName } from "./notation.ts";
import { Player } from "./player.ts";
import { showReadout } from "./readout.ts";
import { type Course, MOST_STEPS, makeRun, type Run, usualRun } from "./run.ts";
import { verdictOn } from "./verdict.ts";
import { forgetAxes, onThetaDrag, showScene } from "./views.ts";

/** What an arrow key multiplies or divides α by. */
const ALPHA_STEP = 1.25;

const lesson = byId("lesson");
const [alpha, slider, steps, scale] = ["alpha", "alpha-slider", "steps", "scale"].map(byId<HTMLInputElement>);
const axes = ["across", "up"].map(byId<HTMLSelectElement>);
const showCode = codeView(byId("descent-code"));
const player = new Player(redraw);
const trials = new WeakMap<readonly number[], Model>();

let begun: Fit | undefined;
let analysis: Analysis;
let request: FitRequest;
let run: Run;
let starts: HTMLInputElement[] = [];
let drawPending = false;

/** Nothing carries over from the last model. */
function begin(fitted: Fit): void {
  if (!fitted.model || !fitted.analysis)
    throw new Error("The descent follows one model. Clear “One fit for each” under Analyse.");
  const cost = fitted.model.costFunction({ scale: "none" });
  analysis = { model: fitted.model, sample: fitted.analysis.sample };
  request = fitted.request;
  byId("learn-formula").textContent =
    fitted.model.formula + (fitted.model.penalty ? ", without the penalty" : "");
  for (const [side, select] of axes.entries()) {
    select.replaceChildren(
      ...cost.terms.map((term, index) => new Option(`${thetaName(index)} ${term}`, String(index))),
    );
    select.selectedIndex = side;
  }
  byId("axes").hidden = cost.terms.length <= 2;
  starts = cost.terms.map((_, index) => startField(index));
  byId("start").replaceChildren(
    ...starts.map((input, index) => element("label", {}, `Start ${thetaName(index)}`, input)),
  );
  player.goTo(0);
  setRun(usualRun(cost));
  begun = fitted;
}

function change(changes: Partial<Course>): void {
  setRun(makeRun({ ...run, ...changes }));
}

/** Every control is set from the run, so none can show a value that is not in force. */
function setRun(next: Run): void {
  run = next;
  const { cost } = run;
  for (const [input, value] of [
    [alpha, run.alpha],
    [steps, run.steps],
    ...starts.map((input, index) => [input, run.start[index]] as const),
  ] as const) {
    input.value = String(value);
    input.ariaInvalid = "false";
  }
  scale.checked = cost.scale !== "none";
  slider.valueAsNumber = Math.log10(run.alpha) - Math.log10(Math.min(cost.maxAlpha, Number.MAX_VALUE));
  slider.ariaValueText = String(run.alpha);
  byId("alpha-limit").textContent = `Largest stable α, at the mark: ${formatNumber(cost.stableAlpha)}`;
  for (const id of ["entry-error", "start-error"]) showError(byId(id), "");
  player.setLast(run.path.length - 1);
}

function startField(index: number): HTMLInputElement {
  const input = element("input", { spellcheck: false });
  input.onchange = () => {
    const start = run.start.with(index, readNumber(input.value));
    const refuse = (message: string) => showError(byId("start-error"), message, input);
    if (Number.isNaN(start[index])) return refuse(whyNoNumber(input.value));
    if (!(run.cost.cost(start) < 1e200)) return refuse("That is too far away for its cost to be worked out.");
    change({ start });
    redrawAxes();
  };
  return input;
}

function redrawAxes(): void {
  forgetAxes();
  redraw();
}

/** Draws once a frame, however many changes there were. */
function redraw(): void {
  if (drawPending) return;
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    if (lesson.checkVisibility()) draw();
    else player.pause();
  });
}

/** A descent of no steps is the model at that θ. A run's lists of θ are its own, so each needs one model. */
function trialAt(theta: readonly number[]): Model {
  const trial =
    trials.get(theta) ?? fit(analysis.model.summary, { theta, iterations: 0, scale: run.cost.scale });
  trials.set(theta, trial);
  return trial;
}

function draw(): void {
  const { step } = player;
  const { cost } = run;
  const verdict = verdictOn(run, step);
  byId("verdict").dataset.name = verdict.name;
  setText(byId("verdict-name"), `${verdict.name}.`);
  setText(byId("verdict-reason"), verdict.reason);

  const [across, up] = axes.map(({ selectedIndex }) => selectedIndex);
  const scene = { analysis, run, step, verdict, trialAt, pair: up < 0 ? undefined : ([across, up] as const) };
  showScene(scene);
  showReadout(scene);

  const { weights, frequency, subset, time, panel } = request.options;
  const theta = run.start.some((value) => value !== 0) ? run.start : undefined;
  const descent = {
    method: "descent",
    scale: cost.scale,
    alpha: run.alpha,
    iterations: run.steps,
    theta,
  } as const;
  showCode({ ...request, options: { weights, frequency, subset, time, panel, ...descent } });
}

function restart(start: readonly number[]): void {
  player.goTo(0);
  change({ start });
}

alpha.onchange = () => {
  const value = readNumber(alpha.value);
  if (value > 0) return change({ alpha: value });
  const remedy = Number.isNaN(value) ? whyNoNumber(alpha.value) : "Give a number above 0.";
  showError(byId("entry-error"), `α is still ${formatNumber(run.alpha)}. ${remedy}`, alpha);
};
alpha.onkeydown = (event) => {
  const power = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!power) return;
  event.preventDefault();
  const value = Number(((readNumber(alpha.value) || run.alpha) * ALPHA_STEP ** power).toPrecision(2));
  if (value > 0 && value < Infinity) change({ alpha: value });
};
slider.oninput = () => {
  const position = slider.value;
  const { stableAlpha } = run.cost;
  // The mark itself is stable, which rounding to three digits might undo.
  change({
    alpha:
      Number(position) === 0 ? stableAlpha : Number((stableAlpha * 10 ** Number(position)).toPrecision(3)),
  });
  slider.value = position;
};
steps.onchange = () => {
  // A count has no decimals, so either mark can only part the thousands.
  const count = Number(steps.value.replace(/[,. ](?=\d{3}\b)/g, ""));
  if (Number.isInteger(count) && count >= 1 && count <= MOST_STEPS) return change({ steps: count });
  const message = `The run still has ${formatCount(run.steps)} steps. Give a whole number from 1 to ${formatCount(MOST_STEPS)}.`;
  showError(byId("entry-error"), message, steps);
};
// Neither θ nor α means the same on another scale, so the run starts afresh.
scale.onchange = () => {
  player.goTo(0);
  setRun(usualRun(analysis.model.costFunction({ scale: scale.checked ? "std" : "none" })));
  redrawAxes();
};
for (const [side, select] of axes.entries()) {
  select.onchange = () => {
    const other = axes[1 - side];
    if (other.selectedIndex === select.selectedIndex)
      other.selectedIndex = select.selectedIndex === 0 ? 1 : 0;
    redrawAxes();
  };
}
byId("reset").onclick = () => restart(run.cost.terms.map(() => 0));
onThetaDrag(restart);
onWidthChange(lesson, redrawAxes);

follow(
  (state) => [isCurrent(state) ? state.fit : undefined, state.view, state.isDark],
  (fitted, view) => {
    const isReady = view === "learn" && fitted !== undefined && Boolean(fitted.analysis ?? fitted.groups);
    let refusal = "";
    try {
      if (isReady && fitted !== begun) begin(fitted);
    } catch (error) {
      refusal = messageOf(error);
    }
    showError(byId("no-descent"), refusal);
    lesson.hidden = !isReady || refusal !== "";
    byId("no-model").hidden = !lesson.hidden;
    redrawAxes();
  },
);
