import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { quote } from "../core/text.ts";
import { Model } from "../model/model.ts";
import { inFile, readWhole } from "../read/held.ts";
import { findOrigin, pathOf } from "./origins.ts";
import { writeAtomic } from "./output.ts";
import { createFileSpool } from "./platform.ts";

/**
 * Saves a model as JSON. If anything goes wrong, a file that was there before is left as it was.
 *
 * @example
 * await saveModel("houses.model.json", await fitFile("houses.csv", "price ~ ."));
 */
export async function saveModel(path: string | URL, model: Model): Promise<void> {
  if (!(model instanceof Model)) {
    throw new LeastsqError("BAD_USAGE", `The model to save is ${quote(model)}.`, {
      remedy: "Pass the path, then what fit returned.",
    });
  }
  await writeAtomic(pathOf(path), `${JSON.stringify(model)}\n`);
}

/**
 * Reads and validates a model that `saveModel` or `leastsq fit --save` wrote.
 *
 * @example
 * (await readModel("houses.model.json")).predict([{ area: 1650, bedrooms: 3 }]);
 */
export async function readModel(path: string | URL): Promise<Model> {
  const input = findOrigin(path, 0).open({ onProgress() {}, createSpool: createFileSpool });
  const tooLarge = () =>
    new LeastsqError("BAD_MODEL", "The file is larger than any model.", {
      remedy: "Name a file that fit --save wrote.",
    });
  try {
    const bytes = await readWhole(input, LIMITS.jsonBytes, tooLarge);
    const { loadModel } = await import("../model/saved/load-model.ts");
    return loadModel(new TextDecoder().decode(bytes));
  } catch (error) {
    throw inFile(error, input.name);
  } finally {
    await input.close();
  }
}
