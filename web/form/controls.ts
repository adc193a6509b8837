// A control for each field, which writes to the state and follows it.
import { byId, element, setValue } from "../shared/dom.ts";
import { enter, follow } from "../state.ts";
import { run } from "../work/run.ts";
import { FIELDS, type Field, type FieldName, type OptionName } from "./fields.ts";
import { usableColumns } from "./request.ts";

/** The element that holds a field's label and controls. */
export function holderOf(name: FieldName): HTMLElement {
  return byId(`field-${name}`);
}

/** Text outdates the result as it is typed, and is fitted on Enter or on leaving the control. */
export function bindText(
  name: FieldName,
  control: HTMLInputElement | HTMLTextAreaElement,
  isList = false,
): void {
  let isPending = false;
  const apply = () => {
    isPending = false;
    run();
  };
  control.oninput = () => {
    isPending = true;
    enter(name, control.value);
  };
  control.onblur = () => isPending && apply();
  control.onkeydown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.isComposing) return;
    // In a list, Enter also starts the next line.
    if (!isList) event.preventDefault();
    apply();
  };
}

export function choose(name: FieldName, entry: string | readonly string[]): void {
  enter(name, entry);
  run();
}

function textControl(name: OptionName, { kind, label, placeholder }: Field): HTMLElement {
  const properties = { placeholder, spellcheck: false, autocapitalize: "off" };
  const control =
    kind === "lines" ? element("textarea", { ...properties, rows: 1 }) : element("input", properties);
  bindText(name, control, kind === "lines");
  follow(
    ({ entries }) => [entries[name]],
    (entry = "") => setValue(control, String(entry)),
  );
  return element("label", {}, label, control);
}

function flagControl(name: OptionName, { label }: Field): HTMLElement {
  const box = element("input", { type: "checkbox", onchange: () => choose(name, box.checked ? "on" : "") });
  follow(
    ({ entries }) => [entries[name]],
    (entry) => {
      box.checked = Boolean(entry);
    },
  );
  return element("label", { className: "check" }, box, label);
}

function choiceControl(name: OptionName, { label, choices = {} }: Field): HTMLElement {
  const options = Object.keys(choices).map((text, index) => new Option(text, index === 0 ? "" : text));
  const select = element("select", { onchange: () => choose(name, select.value) }, ...options);
  follow(
    ({ entries }) => [entries[name]],
    (entry = "") => setValue(select, String(entry)),
  );
  return element("label", {}, label, select);
}

/** A list of columns. Where several can be chosen, each choice brings one more list. */
function columnControl(name: OptionName, { kind, label, isNumeric }: Field): HTMLElement {
  const holder = element("div", { className: "column-lists" });
  const selects = () => [...holder.querySelectorAll("select")];
  holder.onchange = () => {
    const chosen = [...new Set(selects().map(({ value }) => value))].filter(Boolean);
    choose(name, kind === "columns" ? chosen : (chosen[0] ?? ""));
  };
  follow(
    ({ entries, outline }) => [entries[name], outline],
    (entry, outline) => {
      const chosen = [entry || []].flat();
      const offered = usableColumns(outline).filter(({ type }) => !isNumeric || type === "number");
      // A chosen column that the file no longer has stays on show, as the fit will complain of it.
      const names = [...new Set([...offered.map((column) => column.name), ...chosen])];
      const count = kind === "columns" ? chosen.length + 1 : 1;
      while (holder.children.length > count) holder.lastChild?.remove();
      while (holder.children.length < count) {
        const text = holder.children.length === 0 ? label : `${label}, also`;
        holder.append(element("label", {}, text, element("select")));
      }
      for (const [index, select] of selects().entries()) {
        select.replaceChildren(new Option("None", ""), ...names.map((column) => new Option(column, column)));
        select.value = chosen[index] ?? "";
      }
    },
  );
  return holder;
}

const CONTROLS: Record<Field["kind"], (name: OptionName, field: Field) => HTMLElement> = {
  text: textControl,
  lines: textControl,
  flag: flagControl,
  choice: choiceControl,
  column: columnControl,
  columns: columnControl,
};

for (const [name, field] of Object.entries(FIELDS) as [OptionName, Field][]) {
  const holder = element("div", { id: `field-${name}` }, CONTROLS[field.kind](name, field));
  byId(field.holder).append(holder);
  follow(
    ({ entries }) => [field.applies?.(entries) === false],
    (isHidden) => {
      holder.hidden = isHidden;
    },
  );
}
