// The result, which is greyed out and cannot be used while any field differs from what was fitted.
import { describeFiles, isCurrent } from "../form/request.ts";
import { codeView } from "../shared/code-view.ts";
import { byId, download, messageOf, setText, showError } from "../shared/dom.ts";
import { PredictionForm } from "../shared/prediction-form.ts";
import { type Fit, follow, type State } from "../state.ts";
import { run } from "../work/run.ts";
import { painter } from "./pictures.ts";
import { predictionFigures } from "./prediction.ts";
import { showGroups, showModel } from "./table.ts";

const results = byId("results");
const showCode = codeView(byId("fit-code"));
const prediction = new PredictionForm(byId("predict"));

/** Why the result is not the whole answer to the fields, when no work is in hand to make it so. */
function noticeOf(state: State): string {
  const { fit, activity, failure } = state;
  if (activity || failure) return "";
  if (!fit) return "The fit was cancelled.";
  if (!isCurrent(state)) return "The fields differ from what was fitted, so this result is out of date.";
  return fit.analysis || fit.groups
    ? ""
    : "The second pass was cancelled. The pictures, effects and report need it.";
}

function offerDownloads({ model, analysis, groups, request }: Fit): void {
  const report = byId<HTMLButtonElement>("save-report");
  report.disabled = !analysis;
  report.onclick = async () => {
    if (!analysis) return;
    try {
      const html = await painter.call("report", { analysis, data: describeFiles(request.files) });
      download("report.html", new Blob([html], { type: "text/html" }));
    } catch (error) {
      showError(byId("report-error"), messageOf(error));
    }
  };
  showError(byId("report-error"), "");
  byId("save-model").onclick = () =>
    download("model.json", new Blob([JSON.stringify(model)], { type: "application/json" }));
  byId("save-groups").onclick = () => groups && download("groups.csv", groups.csv);
}

byId("refit").onclick = () => run();

follow(
  ({ fit }) => [fit],
  (fit) => {
    results.hidden = !fit;
    if (!fit) return;
    const { model, groups, request } = fit;
    results.classList.toggle("grouped", groups !== undefined);
    if (groups) showGroups(groups, request.options);
    if (model) {
      showModel(model);
      prediction.show(model, (row) => predictionFigures(model, row));
    }
    showCode(request);
    offerDownloads(fit);
  },
);

follow(
  (state) => [isCurrent(state), noticeOf(state), state.fit !== undefined, state.failure !== undefined],
  (current, notice, hasFit, hasFailed) => {
    results.inert = !current;
    byId("notice").hidden = !notice;
    setText(byId("notice-text"), notice);
    byId("no-result").hidden = hasFit;
    byId("no-result").textContent = hasFailed
      ? "There is no fit. The message in red says why."
      : "The fit will appear here.";
  },
);
