import { expect, test } from "vitest";
import { refusal, table } from "../design/support.js";

test.each([
  ["i.t", "factor(t)"],
  ["ib2003.t", "factor(t, ref = 2003)"],
  ["c.x", "Write x:"],
  ["c.x#c.z", "a:b for a#b"],
  ["i.g##c.x", "a * b for a##b"],
  ["L.x", "lag(x)"],
  ["L2.x", "lag(x, 2)"],
  ["F.x", "lead(x)"],
  ["D.x", "diff(x)"],
  ["D2.x", "diff(diff(x))"],
  ["x if z > 0", "subset"],
  ["(x = z)", "y ~ x | p ~ z"],
  ["ln(x)", "log(x)"],
  ["np.log(x)", "Write log("],
  ["np.power(x, 2)", "I(x^2)"],
  ["I(np.pi * x)", "Write pi"],
  ["I(flag == True)", "Write TRUE"],
  ["Q('a b')", "backticks"],
  ["C(g, Treatment('b'))", 'ref = "b"'],
  ["bs(x, df = 4)", "ns(x, df = 4)"],
  ["s(x)", "ns(x, df = 4)"],
  ["splines::ns(x, 3)", "without its package"],
  ["d$x", "column alone"],
  ["x + z > 0", "I(x > 1"],
  ["!flag", "I(x > 1"],
  ["(flag & z > 0)", "I(x > 1"],
  ["I(x = 1)", '"=="'],
  ["I(date > 2000)", "year(date) < 2020"],
  ["I(date > '01/02/2000')", '"2020-01-31"'],
  ["I(period > date)", "as.Date(x)"],
  ["month(t)", "not dates"],
  ["max(x, 0)", "pmax(a, b)"],
  ["cut(date, 3)", "factor(year(date))"],
  ["log(cut(x, 3))", "categories"],
  ["ifelse(flag, 'a', 0)", "one side only"],
  ["i(t, g)", "factor(year):g"],
  ["lag(x, k)", "fixed value"],
  ["lag(x, 0.5)", "whole number"],
  ["ns(x)", "df = 4"],
  ["scale(x, FALSE)", "sd(x)"],
])("%s is told to write %s", (term, advice) =>
  expect(refusal(table, `y ~ ${term}`).message).toContain(advice),
);

test.each(["diff", "scale"])("%s nested without end is refused at once", (name) => {
  expect(refusal(table, `y ~ ${`${name}(`.repeat(40)}x${")".repeat(40)}`).code).toBe("LIMIT");
});
