import { afterAll, beforeAll, describe } from "vitest";
import { hasTrino, startTrino } from "../support/trino.js";
import { panelCases } from "./sql-panel-cases.js";

describe.skipIf(!hasTrino)("Trino (set LEASTSQ_TRINO to run)", () => {
  let server;
  beforeAll(async () => {
    server = await startTrino();
  });
  afterAll(() => server?.stop());

  panelCases(() => server);
});
