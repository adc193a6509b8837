// `workerd test` calls this handler. Each binding is a Parquet file.
import { answers } from "./portable.mjs";

export default {
  async test(_controller, bindings) {
    console.log(JSON.stringify(await answers(Object.values(bindings))));
  },
};
