import { formatNumber, LeastsqError, type Model, type ModelColumn } from "leastsq";
import { inPageWords } from "../form/wording.ts";
import { follow, state, update } from "../state.ts";
import { element, messageOf, setValue, showError, showFigures, showItems } from "./dom.ts";
import { readNumber, whyNoNumber } from "./numbers.ts";

export type Row = Record<string, unknown>;
export type Figures = [name: string, value: string][];

type Control = HTMLInputElement | HTMLSelectElement;

const DAY = 86_400_000;
const MOST_LEVELS_OFFERED = 1000;

/** A control for each predictor, and the figures at their values. What is typed outlasts the model. */
export class PredictionForm {
  readonly #fields = element("div", { className: "fields" });
  readonly #error = element("p", { className: "error", role: "alert" });
  readonly #figures = element("dl", { className: "figures" });
  readonly #warnings = element("ul", { className: "warnings" });
  #inputs: { column: ModelColumn; control: Control }[] = [];
  #shown?: { model: Model; figuresAt: (row: Row) => Figures };

  constructor(holder: HTMLElement) {
    holder.append(this.#fields, this.#error, this.#figures, this.#warnings);
    follow(
      ({ predictAt }) => [predictAt],
      () => this.#predict(),
    );
  }

  show(model: Model, figuresAt: (row: Row) => Figures): void {
    // The controls stay, and keep the focus, while the columns do.
    const columns = model === this.#shown?.model ? undefined : model.columns.map(withOfferedLevels);
    if (columns && JSON.stringify(columns) !== JSON.stringify(this.#inputs.map(({ column }) => column))) {
      this.#inputs = columns.map((column) => ({ column, control: controlFor(column) }));
      this.#fields.replaceChildren(
        ...this.#inputs.map(({ column, control }) => element("label", {}, column.name, control)),
      );
    }
    this.#shown = { model, figuresAt };
    this.#predict();
  }

  #predict(): void {
    if (!this.#shown) return;
    const { model, figuresAt } = this.#shown;
    for (const { column, control } of this.#inputs) setValue(control, textFor(column, control));
    let [figures, warnings]: [Figures, string[]] = [[], []];
    let [message, fault]: [string, string?] = [""];
    try {
      const row = Object.fromEntries(
        this.#inputs.map(({ column, control }) => [column.name, cellFrom(column, control.value)]),
      );
      figures = figuresAt(row);
      warnings = model.checkRange([row]).map(inPageWords);
    } catch (error) {
      message = error instanceof LeastsqError ? inPageWords(error) : messageOf(error);
      fault = error instanceof LeastsqError ? error.place.column : undefined;
    }
    for (const { column, control } of this.#inputs) control.ariaInvalid = String(column.name === fault);
    showError(this.#error, message);
    showFigures(this.#figures, figures);
    showItems(this.#warnings, warnings);
  }
}

/** Levels that are too many to list, or are only some of those allowed, give way to typed text. */
function withOfferedLevels(column: ModelColumn): ModelColumn {
  if (column.type !== "levels") return column;
  const isListed = !column.partial && column.levels.length <= MOST_LEVELS_OFFERED;
  return { name: column.name, type: "levels", levels: isListed ? column.levels : [] };
}

function controlFor(column: ModelColumn): Control {
  const choices =
    column.type === "levels" ? column.levels : column.type === "boolean" ? ["FALSE", "TRUE"] : [];
  const control =
    choices.length > 0
      ? element("select", {}, ...choices.map((text) => new Option(text, text)))
      : element("input", { spellcheck: false, autocapitalize: "off" });
  if (column.type === "date") {
    Object.assign(control, { type: hasWholeEnds(column) ? "date" : "datetime-local", step: "1" });
  } else if (column.type === "number" && Number.isFinite(column.max - column.min)) {
    control.title = `The data runs from ${formatNumber(column.min)} to ${formatNumber(column.max)}`;
  }
  control.oninput = () => update({ predictAt: new Map(state.predictAt).set(column.name, control.value) });
  return control;
}

function hasWholeEnds({ min, max }: { min: number; max: number }): boolean {
  return [min, max].every((end) => Number.isInteger(end) || !Number.isFinite(end));
}

/** What was typed for a column, or else a value from within the data. */
function textFor(column: ModelColumn, control: Control): string {
  const typed = state.predictAt.get(column.name);
  if (control instanceof HTMLSelectElement) {
    const choices = [...control.options].map(({ value }) => value);
    return choices.find((choice) => choice === typed) ?? choices[0];
  }
  if (typed !== undefined) return typed;
  if (column.type === "levels" || !Number.isFinite(column.max - column.min)) return firstCellOf(column.name);
  const { min, max } = column;
  const middle = min / 2 + max / 2;
  if (column.type === "date")
    return new Date(middle * DAY).toISOString().slice(0, hasWholeEnds(column) ? 10 : 19);
  // Enough digits to stay within a narrow range far from zero.
  const digits = Math.min(17, 3 + Math.max(0, Math.floor(Math.log10(Math.abs(middle) / (max - min)) || 0)));
  return String(hasWholeEnds(column) ? Math.round(middle) : Number(middle.toPrecision(digits)));
}

function firstCellOf(name: string): string {
  const { fields = [], preview = [] } = state.outline ?? {};
  return preview[0]?.[fields.findIndex((field) => field.name === name)] ?? "";
}

function cellFrom({ name, type }: ModelColumn, text: string): unknown {
  const refuse = (problem: string, remedy: string) => {
    throw new LeastsqError("BAD_VALUE", problem, { remedy, place: { column: name } });
  };
  if (text.trim() === "") refuse("There is no value.", "Give one to predict at.");
  if (type === "levels") return text;
  if (type === "boolean") return text === "TRUE";
  if (type === "date") return new Date(text.includes("T") ? `${text}Z` : text);
  const value = readNumber(text);
  return Number.isNaN(value) ? refuse("This is not read as a number.", whyNoNumber(text)) : value;
}
