// Fits a file that is large enough for threads, and tries a PNG. It is run both bundled and as it is.
import process from "node:process";
import { fitFile, toPng } from "leastsq/node";

const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';

async function main() {
  let replies = 0;
  process.on("worker", (worker) => worker.on("message", () => replies++));
  const model = await fitFile(process.argv[2], "y ~ x", { threads: 2 });
  const png = await toPng(SVG).then(
    (bytes) => String.fromCharCode(...bytes.subarray(1, 4)),
    (error) => error.code,
  );
  const estimates = model.coefficients.map(({ estimate }) => estimate);
  console.log(JSON.stringify({ estimates, threaded: replies > 0, png }));
}

main();
