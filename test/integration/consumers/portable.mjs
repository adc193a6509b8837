// Uses each WebAssembly kernel and each entry point that runs anywhere. Every runtime must give the same answers.
import { analyze, fit, fitSource, loadModel, rolling, trend } from "leastsq";
import { openSource } from "leastsq/formats";
import { fitPlot } from "leastsq/plot";
import { renderReport } from "leastsq/report";

const line = { x: [1, 2, 3, 4], y: [1, 3, 2, 5] };
// Within each firm y rises by 1.1 and by 1 for each x, with the same spread of x.
const panel = {
  firm: [..."aaaabbbb"],
  x: [...line.x, ...line.x],
  y: [...line.y, 11, 12, 13, 14],
};

async function fitBytes(bytes, formula) {
  const source = await openSource(bytes);
  return fitSource(source, formula).finally(() => source.close());
}

/** `files` holds the bytes of Parquet files. */
export async function answers(files) {
  const csv = new Blob(["x,y\n1,1\n2,3\n3,2\n4,5\n"]);
  const gzipped = await new Response(csv.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const slope = (model) => model.coefficients.at(-1).estimate;
  const parquet = [];
  for (const bytes of files) parquet.push(slope(await fitBytes(bytes, "unsigned ~ 1")));
  const analysis = analyze(line, "y ~ x");
  return {
    fit: slope(fit(line, "y ~ x")),
    absorbed: slope(fit(panel, "y ~ x | firm")),
    loaded: loadModel(JSON.stringify(fit(panel, "y ~ x | firm"))).predict([{ x: 5, firm: "b" }])[0],
    trend: trend(line.x.map((x, row) => ({ x, y: line.y[row] }))).predict(5),
    rolling: rolling(line, "y ~ x", { window: 3 }).estimates[1].at(-1),
    csv: slope(await fitBytes(await csv.arrayBuffer(), "y ~ x")),
    gzip: slope(await fitBytes(gzipped, "y ~ x")),
    parquet,
    pictures: [fitPlot(analysis).slice(0, 4), renderReport(analysis).slice(0, 9).toLowerCase()],
  };
}
