// leastsq on a panel in memory: panels.js leastsq JOB_JSON. Making the panel is not timed.
import { fit } from "../dist/index.js";
import { printBestTime } from "./measure.js";
import { panelColumns } from "./panel-data.js";

const job = JSON.parse(process.argv[3]);
const columns = panelColumns(job.panel);
await printBestTime(() => {
  const [first] = fit(columns, job.formula, job.options).coefficients;
  return job.errors ? first.stdError : first.estimate;
}, job);
