import cities from "../../examples/course/ex1data1.txt?raw";
import sales from "../../examples/course/ex1data2.txt?raw";
import houses from "../../examples/houses.csv?raw";
import { describeFiles } from "../form/request.ts";
import { byId, download, smallButton } from "../shared/dom.ts";
import { follow, state, update } from "../state.ts";
import { run } from "../work/run.ts";

const EXAMPLES = [
  { label: "Houses", name: "houses.csv", text: houses },
  { label: "Course 1", name: "ex1data1.txt", text: cities, names: "population, profit" },
  { label: "Course 2", name: "ex1data2.txt", text: sales, names: "area, bedrooms, price" },
];

type Example = (typeof EXAMPLES)[number];

const input = byId<HTMLInputElement>("files");
const namesOf = (files: readonly File[]) => JSON.stringify(files.map(({ name }) => name));

/** Other files start afresh. The same files, chosen again after a correction, keep the fields. */
function choose(files: File[], example?: Example): void {
  if (files.length === 0) return;
  const isAgain = !example && !state.isExample && namesOf(files) === namesOf(state.files);
  if (!isAgain) byId<HTMLDetailsElement>("reading").open = false;
  update({
    files,
    isExample: example !== undefined,
    outline: undefined,
    fit: undefined,
    failure: undefined,
    edited: undefined,
    ...(!isAgain && { entries: { names: example?.names }, predictAt: new Map() }),
  });
  run();
}

function chooseExample(example: Example): void {
  choose([new File([example.text], example.name)], example);
}

function formatSize(bytes: number): string {
  const power = Math.min(3, Math.floor((String(bytes).length - 1) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}

for (const example of EXAMPLES) {
  const { label } = example;
  byId("examples").append(smallButton(label, `Synthetic example: ${label}`, () => chooseExample(example)));
}
byId("learn-example").onclick = () => chooseExample(EXAMPLES[1]);
byId("save-example").onclick = () => download(state.files[0].name, state.files[0]);
byId("read-again").onclick = () => run({ reopen: true });
for (const id of ["pick", "pick-again"]) byId(id).onclick = () => input.click();
input.onchange = () => {
  choose([...(input.files ?? [])]);
  // Otherwise picking the same file again, once it is corrected, would do nothing.
  input.value = "";
};

for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") choose([...event.dataTransfer.files]);
  });
}

follow(
  ({ files, isExample }) => [files, isExample],
  (files, isExample) => {
    if (files.length === 0) return;
    const size = formatSize(files.reduce((sum, file) => sum + file.size, 0));
    byId("data").classList.remove("empty");
    byId("file-name").textContent = describeFiles(files);
    byId("file-facts").textContent = isExample ? `${size}, synthetic` : size;
    byId("save-example").hidden = !isExample;
  },
);
