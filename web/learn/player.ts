import { byId } from "../shared/dom.ts";
import { formatCount } from "../shared/numbers.ts";

/** Steps a second at the start. The pace then grows with the step, since θ moves most in the first ones. */
const FIRST_PACE = 4;
const GROWTH = 0.9;

/** The step on show, and the buttons and slider that move it. */
export class Player {
  step = 0;
  #last = 0;
  #frame?: number;
  readonly #play = byId("play");
  readonly #slider = byId<HTMLInputElement>("position");

  constructor(readonly onMove: () => void) {
    this.#play.onclick = () => (this.#frame === undefined ? this.#start() : this.goTo(this.step));
    this.#slider.oninput = () => this.goTo(this.#slider.valueAsNumber);
    byId("step").onclick = () => this.goTo(this.step + 1);
    addEventListener("hashchange", () => this.pause());
  }

  /** Keeps the step where the new run is long enough. */
  setLast(last: number): void {
    this.#last = last;
    this.#slider.max = String(last);
    this.#moveTo(this.step);
  }

  goTo(step: number): void {
    this.pause();
    this.#moveTo(step);
  }

  pause(): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    this.#play.textContent = "Play";
  }

  #start(): void {
    let position = this.step < this.#last ? this.step : 0;
    let before: number | undefined;
    const advance = (now: number) => {
      // A tab that was in the background resumes where it was.
      const seconds = Math.min(0.25, (now - (before ?? now)) / 1000);
      before = now;
      position += (FIRST_PACE + GROWTH * position) * seconds;
      this.#frame = requestAnimationFrame(advance);
      if (Math.floor(position) !== this.step) this.#moveTo(Math.floor(position));
      if (this.step === this.#last) this.pause();
    };
    this.#play.textContent = "Pause";
    this.#frame = requestAnimationFrame(advance);
  }

  #moveTo(step: number): void {
    this.step = Math.min(step, this.#last);
    this.#slider.value = String(this.step);
    byId("step-count").textContent = formatCount(this.step);
    this.onMove();
  }
}
