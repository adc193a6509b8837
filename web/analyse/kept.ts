// Models kept side by side, and their table.
import { modelTable, type TableFormat } from "leastsq";
import { describeFiles } from "../form/request.ts";
import { byId, download, element, smallButton } from "../shared/dom.ts";
import { follow, type State, state, update } from "../state.ts";

const EXTENSIONS: Record<TableFormat, string> = {
  text: "txt",
  markdown: "md",
  latex: "tex",
  html: "html",
  csv: "csv",
};

const keep = byId("keep");
const isKept = ({ fit, kept }: State) => kept.some(({ request }) => request === fit?.request);
const keptModels = () => state.kept.map(({ model }) => model);

keep.onclick = () => {
  const { fit, kept } = state;
  if (isKept(state)) byId("kept").scrollIntoView();
  else if (fit?.model) update({ kept: [...kept, { model: fit.model, request: fit.request }] });
};

byId("save-table").onclick = () => {
  const format = byId<HTMLSelectElement>("table-format").value as TableFormat;
  download(`models.${EXTENSIONS[format]}`, new Blob([modelTable(keptModels(), { format })]));
};

follow(
  (state) => [isKept(state) ? "Kept: see the table" : "Keep to compare"],
  (text) => {
    keep.textContent = text;
  },
);

follow(
  ({ kept }) => [kept],
  (kept) => {
    byId("kept").hidden = kept.length === 0;
    if (kept.length === 0) return;
    byId("kept-table").textContent = modelTable(keptModels());
    const items = kept.map(({ model, request: { files, options } }, index) => {
      const number = `(${index + 1})`;
      const rows = describeFiles(files) + (options.subset ? `, where ${options.subset}` : "");
      const remove = () => update({ kept: kept.toSpliced(index, 1) });
      const text = element("span", {}, `${number} `, element("code", {}, model.formula), ` on ${rows}`);
      return element("li", { className: "heading" }, text, smallButton("Remove", `Remove ${number}`, remove));
    });
    byId("kept-list").replaceChildren(...items);
  },
);
