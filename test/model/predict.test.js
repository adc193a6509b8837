import { expect, test } from "vitest";
import { fit } from "../../dist/index.js";
import { workspace } from "../cli/run.js";
import { expectError, expectNear, table } from "../support/engine.js";

const rows = table(60).map((row) => ({ ...row, y: 5 + Math.abs(row.y) }));

test("the intercept is its estimate, and 0 where there is none", () => {
  const line = { x: [1, 2, 3], y: [5, 7, 9] };
  expect(fit(line, "y ~ x")).toMatchObject({ intercept: 3, hasIntercept: true });
  expect(fit(line, "y ~ 0 + x")).toMatchObject({ intercept: 0, hasIntercept: false });
});

test("the printed coefficients of a cubic in years reproduce the fit", () => {
  const file = new URL("../awkward/files/cubic-in-years.csv", import.meta.url).pathname;
  const lines = workspace().output(["fit", file, "-f", "y ~ poly(year, 3)"]).split("\n").slice(3, 7);
  const printed = lines.map((line) => Number(line.split(/ {2,}/)[1]));
  expect(printed.reduce((total, value, power) => total + value * 2000 ** power, 0)).toBeCloseTo(102.48, 2);
});

test.each([
  ["log(y)", Math.exp],
  ["sqrt(y)", (value) => value ** 2],
  ["I(100 * log(y + 1))", (value) => Math.exp(value / 100) - 1],
  ["y", (value) => value],
])("predictions of %s come back in the response's units", (response, undo) => {
  const model = fit(rows, `${response} ~ a`);
  const [plain, undone] = [{}, { scale: "response" }].map(
    (options) => model.predictInterval([{ a: 1 }], options)[0],
  );
  expectNear(Object.values(undone), Object.values(plain).map(undo));
  expect(model.predict([{ a: 1 }], { scale: "response" })).toEqual([undone.fit]);
});

test("a falling transform leaves the lower bound below the upper", () => {
  const [{ lower, upper }] = fit(rows, "I(-log(y)) ~ a").predictInterval([{ a: 1 }], { scale: "response" });
  expect(lower).toBeLessThan(upper);
});

test("the command says what such a prediction estimates, and when a typed value is out of range", () => {
  const { output, run } = workspace();
  output(["fit", "houses.csv", "-f", "log(price) ~ area", "--save", "m.json"]);
  expect(run("predict m.json --at area=1650 --scale response").stderr).toMatch(
    /^note: .*median of price.*\n$/,
  );
  expect(run("predict m.json --at area=99000").stderr).toMatch(/"area" is 99000, outside the fitted range/);
});

test("a score is of the rows in its subset, whatever the others hold", () => {
  const model = fit(rows, "y ~ a + g");
  const held = [...table(20, 3), { a: null, g: "p", y: 1 }].map((row) => ({ ...row, part: 1 }));
  const errors = model.predict(held.slice(0, 20)).map((value, row) => held[row].y - value);
  const score = model.score([{ a: "12o3", g: "unseen", y: 1, part: 0 }, ...held], { subset: "part == 1" });
  expect(score).toMatchObject({ n: 20, dropped: 1 });
  expectNear(
    [score.rmse, score.mae],
    [Math.hypot(...errors) / Math.sqrt(20), errors.reduce((sum, e) => sum + Math.abs(e), 0) / 20],
  );
  expectNear([model.score(rows).rSquared], [model.rSquared]);
  expectError(() => model.score(held, { subset: "part == 2" }), "TOO_FEW_ROWS", /no rows to score/);
});

test("absorbed effects can be read and written out, and add up to the fitted values", () => {
  const model = fit(rows, "y ~ a | g");
  const [first] = model.fixedEffects();
  expectNear([first.estimate + model.coefficients[0].estimate * rows[0].a], model.predict([rows[0]]));
  const { output, read } = workspace({ "p.csv": "id,x,y\n=a,1,1\n=a,2,3\nb,1,4\nb,2,6\n" });
  output(["fit", "p.csv", "-f", "y ~ x | id", "--fixed-effects", "e.csv"]);
  expect(read("e.csv")).toBe("term,level,estimate,set\nid,'=a,-1,1\nid,b,2,1\n");
});
