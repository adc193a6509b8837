// The formula, and the pickers that read and edit it.
import { bindText, choose } from "../form/controls.ts";
import { FIELDS, MODEL_FIELDS, type OptionName, optionsFrom } from "../form/fields.ts";
import {
  predictorsIn,
  responseIn,
  withoutPredictor,
  withPredictor,
  withResponse,
} from "../form/formula-text.ts";
import { formulaOf, reservedColumns, usableColumns } from "../form/request.ts";
import { byId, element, setValue } from "../shared/dom.ts";
import { follow, state } from "../state.ts";
import { run } from "../work/run.ts";

const formula = byId<HTMLTextAreaElement>("formula");
const response = byId<HTMLSelectElement>("response");

let boxes: HTMLInputElement[] = [];

/** The columns that a dot in the formula can stand for. */
function freeColumns(): string[] {
  const reserved = reservedColumns(state.entries);
  return boxes.map(({ value }) => value).filter((name) => !reserved.includes(name));
}

function predictorBox(name: string): HTMLInputElement {
  const box = element("input", { type: "checkbox", value: name });
  box.onchange = () =>
    choose(
      "formula",
      (box.checked ? withPredictor : withoutPredictor)(formulaOf(state), name, freeColumns()),
    );
  return box;
}

bindText("formula", formula);
byId("fit").onclick = () => run();
response.onchange = () => {
  const columns = freeColumns();
  const before = responseIn(formulaOf(state), columns);
  const swapped = withResponse(formulaOf(state), response.value);
  // The starting formula has every other column, so it takes in the one that was the response.
  const isUntouched = before !== undefined && state.entries.formula === undefined;
  choose("formula", isUntouched ? withPredictor(swapped, before, columns) : swapped);
};

follow(
  ({ outline }) => [outline],
  (outline) => {
    const columns = usableColumns(outline);
    response.replaceChildren(
      element("option", { value: "", hidden: true }, "As in the formula"),
      ...columns.filter(({ type }) => type !== "text").map(({ name }) => new Option(name, name)),
    );
    boxes = columns.map(({ name }) => predictorBox(name));
    byId("predictors").replaceChildren(
      ...boxes.map((box) => element("label", { className: "check" }, box, box.value)),
    );
  },
);

follow(
  (state) => [formulaOf(state), state.outline, state.entries],
  (text) => {
    setValue(formula, text);
    const offered = [...response.options].map(({ value }) => value);
    response.value = responseIn(text, offered) ?? "";
    const used = predictorsIn(text, freeColumns());
    for (const box of boxes) {
      box.checked = used.has(box.value);
      (box.parentElement as HTMLElement).hidden = box.value === response.value;
    }
  },
);

// Options that are folded away still say that they are in force.
follow(
  ({ entries }) => [entries],
  (entries) => {
    const given = Object.keys(optionsFrom(MODEL_FIELDS, entries)) as OptionName[];
    const { length } = given.filter((name) => FIELDS[name].holder === "more-fields");
    byId("more-count").textContent = length > 0 ? ` (${length} set)` : "";
  },
);
