import { seeded } from "../support/random.js";
import { exactModel } from "./exact.js";

const LINE = (x, noise) => 3 + 2 * x + noise;

/** Two levels, whose x and noise are given for each. */
const twoLevels = (make) => (_, random) => {
  const g = random.pick(["p", "q"]);
  return { g, ...make(g === "p", random) };
};

const farApart = (ratio) =>
  twoLevels((isSmall, { normal, uniform }) => {
    const x = 1 + uniform();
    return { x: isSmall ? x : ratio * x, y: LINE(isSmall ? x : -x, normal()) };
  });

const mixed =
  (noise, levels = 3) =>
  (_, { normal, uniform, pick }) => {
    const [x, z, level, h] = [50 + normal(), normal() - 7, Math.floor(levels * uniform()), pick([..."uvw"])];
    const signal = (x - 40) * (1 + level) + 3 * z + 5 * level + "uvw".indexOf(h) * (2 + level);
    return { x, z, g: `g${level}`, h, w: 0.5 + uniform(), y: signal + noise * normal() };
  };

/**
 * Synthetic problems with factors, interactions and weights. Each has a formula, a function that makes one row from its
 * position in [0, 1), and perhaps a column of weights.
 */
export const LEVEL_PROBLEMS = {
  "a factor": ["y ~ x + z + g", mixed(1)],
  "a number by a factor": ["y ~ z + x * g", mixed(1)],
  "a number by a factor, weighted": ["y ~ z + x * g", mixed(1), "w"],
  "two factors and their interaction": ["y ~ x + z + g * h", mixed(1)],
  "slopes by two factors": ["y ~ x * g + z * h", mixed(1), "w"],
  "nearly a perfect fit with levels": ["y ~ z + x * g + g * h", mixed(1e-8)],
  "nearly a perfect fit, weighted": ["y ~ z + x * g + g * h", mixed(1e-8), "w"],
  "levels that come one after another": [
    "y ~ z + x * g + h",
    (at, random) => ({ ...mixed(1)(at, random), g: `g${Math.floor(5 * at)}` }),
  ],
  "levels whose x differ by 1e5 in size": ["y ~ g * x", farApart(1e5)],
  "levels whose x differ by 1e9 in size": ["y ~ g * x", farApart(1e9)],
  "levels whose noise differs by 1e9 in size": [
    "y ~ g * x",
    twoLevels((isQuiet, { normal }) => {
      const x = normal();
      return { x, y: isQuiet ? LINE(x, normal()) : 1e9 * (1 + normal()) };
    }),
  ],
  "levels whose weights differ by 1e12 in size": [
    "y ~ h + g * x",
    twoLevels((isLight, { normal, uniform, pick }) => {
      const [x, h] = [normal(), pick(["u", "v"])];
      return {
        x,
        h,
        w: (isLight ? 1e-12 : 1) * (1 + uniform()),
        y: LINE(isLight ? x : -x, normal() + (h === "v")),
      };
    }),
    "w",
  ],
  "a number that a factor nearly decides": [
    "y ~ g + x + z",
    twoLevels((isFirst, { normal }) => {
      const [x, z] = [(isFirst ? 0.3 : 1.7) + 1e-6 * normal(), normal()];
      return { x, z, y: 1e6 * (x - (isFirst ? 0.3 : 1.7)) + z + normal() };
    }),
  ],
  "slopes of a number that another factor nearly decides": [
    "y ~ h + g * x",
    (_, { normal, pick }) => {
      const [g, h, change] = [pick([..."pqrs"]), pick(["u", "v"]), normal()];
      return { g, h, x: (h === "u" ? 0.3 : 1.7) + 1e-6 * change, y: change + normal() };
    },
  ],
};

export function levelRows(make, count) {
  const random = seeded(count);
  return Array.from({ length: count }, (_, index) => make(index / count, random));
}

/** The exact fit of y on the columns that R names `terms`, such as "x:gq". Every variable's name is one letter. */
export function exactAnswer(rows, terms, weights) {
  const column = ([name, ...level]) =>
    rows.map((row) => (level.length === 0 ? row[name] : Number(row[name] === level.join(""))));
  const products = terms.map((term) => (term === "(Intercept)" ? [] : term.split(":").map(column)));
  return exactModel(products, column("y"), weights && column(weights));
}
