type Child = Node | string | false | undefined;

/** An element of index.html. */
export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** A new element. Strings become text nodes: nothing on this page is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

export function smallButton(text: string, ariaLabel: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", className: "small", ariaLabel, onclick }, text);
}

/** A term that must wrap does so between its parts. */
function breakable(term: string): Child[] {
  return term.split(/(?<=[:_])/).flatMap((part) => [part, element("wbr")]);
}

/** A table whose rows are named by their first cell, unless `named` is false. */
export function table(
  head: readonly (Node | string)[],
  rows: readonly (readonly string[])[],
  named = true,
): HTMLTableElement {
  const cell = (text: string, index: number) =>
    named && index === 0 ? element("th", { scope: "row" }, ...breakable(text)) : element("td", {}, text);
  return element(
    "table",
    { className: named ? "named" : "" },
    element("thead", {}, element("tr", {}, ...head.map((name) => element("th", { scope: "col" }, name)))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map(cell)))),
  );
}

/** Shows rows of which the first is the head, or nothing if there are none. Short rows get empty cells. */
export function showRows(holder: HTMLElement, [head, ...rows]: readonly (readonly string[])[]): void {
  holder.hidden = !head;
  const filled = rows.map((row) => head.map((_, column) => row[column] ?? ""));
  holder.replaceChildren(head ? table(head, filled) : "");
}

export function showItems(list: HTMLElement, texts: readonly string[]): void {
  list.replaceChildren(...texts.map((text) => element("li", {}, text)));
}

/** Leaves a control alone if it has the value already, so as not to disturb typing. */
export function setValue(control: { value: string }, value: string): void {
  if (control.value !== value) control.value = value;
}

/** Fills a definition list. */
export function showFigures(list: HTMLElement, figures: readonly (readonly [string, string])[]): void {
  list.replaceChildren(
    ...figures.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))),
  );
}

/** Shows a message and marks the control that caused it; an empty message clears both. */
export function showError(place: HTMLElement, message: string, control?: HTMLElement): void {
  setText(place, message);
  if (control) control.ariaInvalid = String(message !== "");
}

/** Writing the same text again would have a screen reader repeat it. */
export function setText(place: HTMLElement, text: string): void {
  if (place.textContent !== text) place.textContent = text;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Calls back when an element takes a new width, or is shown after being hidden. */
export function onWidthChange(node: HTMLElement, callback: () => void): void {
  let width = 0;
  new ResizeObserver(() => {
    if (node.clientWidth === width) return;
    width = node.clientWidth;
    if (width > 0) callback();
  }).observe(node);
}
