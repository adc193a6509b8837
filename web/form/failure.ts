// Shows a failure beside the field or the file that caused it, and brings it into view.
import type { ErrorCode } from "leastsq";
import { byId, showError } from "../shared/dom.ts";
import { follow } from "../state.ts";
import { holderOf } from "./controls.ts";
import { FIELDS, type FieldName, READING_FIELDS } from "./fields.ts";
import { fieldsNamedBy, inPageWords } from "./wording.ts";

const FILE_FAULTS: readonly (ErrorCode | undefined)[] = [
  "BAD_FILE",
  "SOURCE_CHANGED",
  "IO",
  "WORKER",
  "ABORTED",
];

/** A browser keeps a file as it was when it was chosen, so waiting or reading again cannot help. */
const CHANGED =
  "The file has changed since it was chosen. Choose it again: the fields will stay as they are.";

const modelError = byId("model-error");
const isReading = (name: FieldName) => name in READING_FIELDS;

function reveal(node: HTMLElement): void {
  const details = node.closest("details");
  if (details) details.open = true;
}

follow(
  ({ failure, view }) => [failure, view],
  (failure, view) => {
    const named = failure ? fieldsNamedBy(failure) : [];
    const cause = failure?.field;
    const isOfFile = !cause || [cause, ...named].some(isReading) || FILE_FAULTS.includes(failure.code);
    const marked: FieldName[] = named.length > 0 || isOfFile ? named : [cause];
    for (const name of ["formula", ...Object.keys(FIELDS)] as FieldName[]) {
      for (const control of holderOf(name).querySelectorAll("input, select, textarea"))
        control.ariaInvalid = String(marked.includes(name));
    }
    for (const name of marked) reveal(holderOf(name));

    const message = !failure ? "" : failure.code === "SOURCE_CHANGED" ? CHANGED : inPageWords(failure);
    const place = isOfFile ? byId("data-error") : view === "learn" ? byId("learn-error") : modelError;
    if (!isOfFile) holderOf(cause).after(modelError);
    for (const id of ["data-error", "learn-error", "model-error"])
      showError(byId(id), byId(id) === place ? message : "");
    if (!message) return;
    reveal(place);
    // Other views have yet to follow this state, and may move the message.
    queueMicrotask(() => place.scrollIntoView({ block: "nearest" }));
  },
);
