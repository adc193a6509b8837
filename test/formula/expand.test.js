import { describe, expect, test } from "vitest";
import { LeastsqError } from "../../src/core/error.ts";
import { LIMITS } from "../../src/core/limits.ts";
import { findField } from "../../src/data/fields.ts";
import { columnsOf, expandFormula, quoteName } from "../../src/formula/expand.ts";
import recorded from "../reference/fixtures/terms.json";

const anyName = (dot = ["a", "b", "y", "c"]) => ({ dot, resolve: (name) => name, typeOf: () => "number" });
const only = (...dot) => {
  const fields = dot.map((name) => ({ name, type: "number" }));
  return { dot, resolve: (name) => dot[findField(fields, name)], typeOf: () => "number" };
};
const labels = ({ terms, variables }) => terms.map((term) => term.map((at) => variables[at].label).join(":"));
const variable = (text) => expandFormula(`y ~ ${text}`, anyName()).variables[0];
const names = (count) => Array.from({ length: count }, (_, index) => `x${index}`);

function failure(formula, columns = anyName()) {
  try {
    expandFormula(formula, columns);
  } catch (error) {
    expect(error).toBeInstanceOf(LeastsqError);
    return error;
  }
  return expect.unreachable(`${formula} was accepted`);
}

test.each(recorded.cases)("$formula expands as in R", ({ formula, response, intercept, terms }) => {
  const found = expandFormula(formula, anyName());
  expect([found.response.label, found.intercept, labels(found)]).toEqual([response, intercept, terms]);
});

describe("variables", () => {
  const shape = (node) => {
    if (node.kind === "binary") return `(${shape(node.left)}${node.operator}${shape(node.right)})`;
    return node.argument ? `${node.name ?? "-"}[${shape(node.argument)}]` : (node.name ?? node.value);
  };

  test.each([
    ["I(a - b - c)", "((a-b)-c)"],
    ["I(a / b * c)", "((a/b)*c)"],
    ["I(a ^ b ^ c)", "(a^(b^c))"],
    ["I(-a^2)", "-[(a^2)]"],
    ["I(-a * b)", "(-[a]*b)"],
    ["I(2^-a * b)", "((2^-[a])*b)"],
    ["log(1 + (a + b) * sqrt(c))", "log[(1+((a+b)*sqrt[c]))]"],
  ])("%s groups as in R", (text, expected) => expect(shape(variable(text).expression)).toBe(expected));

  test.each([
    ['factor(a, ref = "b")', "factor(a)", "b"],
    ["factor(a, ref = -1.50)", "factor(a)", "-1.5"],
    ["factor(a, ref = 1e5)", "factor(a)", "100000"],
    ["factor(a, ref = T)", "factor(a)", "TRUE"],
    ["relevel(a, 'e\u0301')", 'relevel(a, "e\u0301")', "é"],
    ["relevel(factor(a),ref=8)", "relevel(factor(a), ref = 8)", "8"],
  ])("%s chooses the reference", (text, label, reference) => {
    expect(variable(text)).toEqual({
      kind: "factor",
      expression: { kind: "labels", name: "a" },
      label,
      reference,
    });
  });

  test("poly keeps its expression and degree", () => {
    const expression = { kind: "column", name: "a" };
    expect(variable("poly(a, degree = 3)")).toMatchObject({ kind: "poly", expression, degree: 3 });
  });

  test("a column that was taken out is no variable", () => {
    expect(expandFormula("y ~ . - b", anyName()).variables.map(({ label }) => label)).toEqual(["a", "c"]);
  });

  test("labels use the table's spelling, and two spellings are one variable", () => {
    expect(labels(expandFormula("Y ~ AREA + log(area) + Area", only("Area", "y")))).toEqual([
      "Area",
      "log(Area)",
    ]);
  });

  test("columnsOf names each column once", () => {
    expect(columnsOf(variable("I(b * log(-a) + b / 2)").expression)).toEqual(["b", "a"]);
  });

  test.each([
    "a b",
    "1st",
    ".",
    ".5",
    "a`b",
    "a\\n",
    "a\nb",
    "log(x)",
    "~",
    "__proto__",
    "constructor",
    "面积",
    "I",
  ])("the name %j survives quoting", (name) =>
    expect(variable(quoteName(name)).expression).toEqual({ kind: "column", name }),
  );

  test("plain names get no backticks", () => {
    for (const name of ["a.b", "x_1", "größe"]) expect(quoteName(name)).toBe(name);
  });
});

describe("faults", () => {
  test.each([
    ["y ~ a^2", "character 6", "I(a^2) for that power alone, or poly(a, 2)"],
    ["y ~ b + `a b`^3", "character 14", "I(`a b`^3)"],
    ["y ~ log(a)^2", "character 11", "I(x^2)"],
    ["y ~ (a + b)^0.5", "character 12", "(a + b)^2"],
    ["y ~ a + y", "character 9", "also a predictor"],
    ["log(y) ~ a:log(y)", "character 12", "also a predictor"],
    ["y ~ a / b", "character 7", "I(a / b)"],
    ["y ~ a + (1 | g)", "character 12", "factor(g)"],
    ["y ~ a %in% b", "character 7", "a + a:b"],
    ["y ~ a + offset(b)", "character 9", "I(y - z)"],
    ["y ~ sqr(a)", "character 5", 'Did you mean "sqrt"'],
    ["y ~ constructor(a)", "character 5", "no function"],
    ["y ~ log(a, 2)", "character 5", "log2(x)"],
    ["y ~ 2 * a", "character 5", "I(2 * x)"],
    ["y ~ a:1", "character 6", "each side"],
    ["y ~ -a:b + c", "character 7", "each side"],
    ["y ~ I(2)", "character 5", "no column"],
    ["y ~ I(a:b)", "character 8", "not arithmetic"],
    ["y ~ log(.)", "character 9", "not arithmetic"],
    ["y ~ 'a'", "character 5", "backticks"],
    ["y ~ floor area", "character 11", "`floor area`"],
    ["y ~ `a", "character 5", "Close it"],
    ["y ~ (a + b", "the end", 'with ")"'],
    ["y ~ a +", "the end", "missing"],
    ["y + a", "the end", "y ~ a + b"],
    ["y = a", "character 3", '"~"'],
    ["", "the end", "y ~ a + b"],
    ["~ a", "character 1", "y ~ a + b"],
    ["y ~ a ~ b", "character 7", 'one "~"'],
    ["y ~ a, b", "character 6", '"+"'],
    ["y ~ 0", "character 5", "y ~ 1"],
    ["factor(y) ~ a", "character 1", "cannot be a response"],
    ["y ~ poly(a)", "character 5", "poly(x, 2)"],
    ["y ~ poly(a, b, 2)", "character 16", "poly(x, 2)"],
    ["y ~ poly(a, 1.5)", "character 5", "whole number"],
    ["y ~ poly(a, 2, raw = FALSE)", "character 5", "raw powers"],
    ["y ~ factor(a, 'b')", "character 15", 'ref = "b"'],
    ["y ~ relevel(a)", "character 13", 'ref = "b"'],
    ["y ~ factor(a) + b:factor(a, ref = 2)", "character 19", "two different variables"],
    ["y ~ `log(a)` + log(a)", "character 16", "two different variables"],
  ])("%j", (formula, place, advice) => {
    const { code, message } = failure(formula);
    expect(code).toBe("BAD_FORMULA");
    expect(message).toContain(`At ${place} `);
    expect(message).toContain(advice);
  });

  test.each(["decimal date", "sepal-length", "CO(GT)", "2020", "price ($)", "km/h"])(
    "%s without backticks shows them",
    (name) => expect(failure(`y ~ a + ${name}`, only("a", name, "y")).remedy).toContain(`\`${name}\``),
  );

  test("a name that has its backticks is not blamed", () => {
    expect(failure("y ~ `a b` + `a b c`", only("a b", "a b d", "y")).remedy).toContain(
      'Did you mean "a b d"',
    );
    expect(failure("`a b` ~ `a b`", only("a b")).remedy).toContain("Remove it");
  });

  test("a misspelt column gets a suggestion, even where it is taken out", () => {
    expect(failure("y ~ . - aera", only("area", "y"))).toMatchObject({ code: "UNKNOWN_COLUMN" });
    expect(failure("y ~ bedroms", only("bedrooms", "y")).remedy).toContain('"bedrooms"');
  });

  test("control characters do not reach a message", () => {
    for (const formula of ["y ~ \x1b[2J", "y ~ `\x1b`^2", "y ~ a\x1bb"]) {
      expect(failure(formula, anyName(["a\x1bb"])).message).not.toContain("\x1b");
    }
  });
});

describe("limits", () => {
  test.each([
    ["brackets", `${"(".repeat(1e5)}a${")".repeat(1e5)}`],
    ["signs", `${"-".repeat(1e5)}a`],
    ["calls", `${"log(".repeat(1e5)}a${")".repeat(1e5)}`],
    ["powers", `I(a${"^a".repeat(1e5)})`],
    ["an arithmetic chain", `I(a${"+a".repeat(1e5)})`],
    ["a product", names(60).join("*")],
    ["a crossing", `(${names(100).join("+")})^50`],
    [
      "repeated large products",
      Array(500)
        .fill(`(${names(10).join("*")})`)
        .join(":"),
    ],
    ["a sum", names(LIMITS.modelColumns + 1).join("+")],
    ["a degree", "poly(a, 21)"],
  ])("%s past the limit is refused", (_, text) => expect(failure(`y ~ ${text}`).code).toBe("LIMIT"));

  test("the widest model is accepted, by name or by dot", () => {
    const wide = names(LIMITS.modelColumns - 1);
    expect(labels(expandFormula(`y ~ ${wide.join(" + ")}`, anyName()))).toEqual(wide);
    expect(labels(expandFormula("y ~ . - a - b", anyName([...wide, "a", "b", "y"])))).toEqual(wide);
    expect(expandFormula("y ~ .^2", anyName(names(62))).terms).toHaveLength((62 * 63) / 2);
  });
});
