// The first rows, under each column's name and type.
import { byId, element, table } from "../shared/dom.ts";
import { follow } from "../state.ts";

const ROWS = 5;

follow(
  ({ outline }) => [outline],
  (outline) => {
    const holder = byId("preview");
    holder.hidden = !outline;
    if (!outline) return;
    const head = outline.fields.map(({ name, type }) =>
      element("span", { title: name }, name, element("span", { className: "type" }, type)),
    );
    holder.replaceChildren(table(head, outline.preview.slice(0, ROWS), false));
  },
);
