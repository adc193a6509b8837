import { DOMParser } from "linkedom";
import { seeded } from "../../support/random.js";

export const rowsOf = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Synthetic houses. */
export function houses(count = 90) {
  const { uniform, normal, pick } = seeded(11);
  return rowsOf(count, () => {
    const area = Math.round(45 + 150 * uniform() ** 1.6);
    const rooms = Math.max(1, Math.round(area / 35 + 0.8 * normal()));
    const age = Math.round(70 * uniform());
    const district = pick(["Centre", "Harbour", "Hills"]);
    const premium = { Centre: 0, Harbour: 22, Hills: -30 }[district];
    const price = Math.round(70 + 2.2 * area - 0.6 * age + premium + (12 + area / 7) * normal());
    return { area, rooms, age, district, price };
  });
}

/** Synthetic shops, whose cost has a long valley. */
export function shops() {
  const { uniform, normal } = seeded(5);
  return rowsOf(60, () => {
    const population = Math.round(200 + 700 * uniform()) / 100;
    return { population, profit: Math.round(100 * (-6 + 2 * population + 2 * normal())) / 100 };
  });
}

/** A synthetic panel of 30 firms over 8 years. From 2020 the treated ones sell 2 more each year. */
export function firms() {
  const { normal } = seeded(7);
  return rowsOf(240, (row) => {
    const [firm, year] = [Math.floor(row / 8), 2016 + (row % 8)];
    const [treated, cost, shock] = [firm % 2, normal(), normal()];
    const price = 10 + cost + shock / 2;
    const sales = 60 + (firm % 7) + 2 * treated * Math.max(0, year - 2019) - price + shock + normal();
    return {
      firm,
      year,
      treated,
      cost,
      price,
      sales,
      size: firm % 3 ? "small" : "large",
      count: 1 + (row % 3),
    };
  });
}

export const EVENT_STUDY = "sales ~ i(year, treated, ref = 2019) | firm + year";

/** Small fits that strain a layout, as [rows, formula, options]. */
export function awkwardFits() {
  const { normal } = seeded(3);
  const line = (x, y) => rowsOf(30, (index) => ({ x: x(index), y: y(index + 3 * normal()) }));
  const long = "Average household income before tax in the year of the survey WWWW MMMM";
  const named = (x, y, level) =>
    rowsOf(40, (index) => ({ [x]: index, [y]: index + 5 * normal(), group: `${level}${index % 4}` }));
  return {
    "long names": [named(`${long} 1`, `${long} 2`, long), `\`${long} 2\` ~ .`],
    "CJK names": [named("建筑面积（平方米）", "価格", "지역"), "価格 ~ ."],
    markup: [
      named('<script>alert("x")</script>', "a & b ]]> \u0007\ud800\uffff", "</text>\n"),
      "`a & b ]]> \u0007\ud800\uffff` ~ .",
    ],
    "huge numbers": [
      line(
        (index) => index * 1e60,
        (y) => -y * 1e80,
      ),
      "y ~ x",
    ],
    "tiny numbers": [
      line(
        (index) => index * 1e-40,
        (y) => y * 1e-60,
      ),
      "y ~ x",
    ],
    "a large offset": [
      line(
        (index) => 1.7e12 + 100 * index,
        (y) => 1e9 + y,
      ),
      "y ~ x",
    ],
    seconds: [
      line(
        (index) => new Date(1.7e12 + 3000 * index),
        (y) => y,
      ),
      "y ~ x",
    ],
    centuries: [
      line(
        (index) => new Date(Date.UTC(1700 + 9 * index, 0)),
        (y) => y,
      ),
      "y ~ x",
    ],
    booleans: [
      line(
        (index) => index > 12,
        (y) => y,
      ),
      "y ~ x",
    ],
    "many levels": [
      rowsOf(240, (index) => ({ x: `Region ${index % 80}`, y: (index % 80) + normal() })),
      "y ~ x",
    ],
    "three rows": [[1, 3, 2].map((y, x) => ({ x, y })), "y ~ x"],
    "an event study": [firms(), EVENT_STUDY],
    "a penalty": [houses(), "price ~ .", { lasso: "cv" }],
  };
}

export const parse = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

export const texts = (svg) => [...parse(svg).querySelectorAll("text")].map((text) => text.textContent);

/** The vertices of each subpath of a path made of straight lines. */
export const runsOf = (path) =>
  path
    .getAttribute("d")
    .split("M")
    .slice(1)
    .map((run) =>
      run
        .replace("Z", "")
        .split("L")
        .map((point) => point.split(",").map(Number)),
    );

/** Reads a pixel as a reader would, from the first and last tick of each axis. */
export function reader(svg) {
  const [x, y] = ["x", "y"].map((axis, side) => {
    const ticks = [...parse(svg).querySelectorAll(`[aria-label="${axis}-axis tick label"] text`)].map(
      (text) => ({
        pixel: Number(text.getAttribute("transform").match(/[\d.]+/g)[side]),
        value: Number(text.textContent.replace("−", "-").replaceAll(",", "")),
      }),
    );
    const [first, last] = [ticks[0], ticks.at(-1)];
    return (pixel) =>
      first.value + ((pixel - first.pixel) * (last.value - first.value)) / (last.pixel - first.pixel);
  });
  return (point) => [x(point[0]), y(point[1])];
}

/** Whether a picture can be asked of a model. Those of a descent or a penalty can be of any plain one. */
export const isDrawable = (kind, { applies, needsRows }, model) =>
  applies(model) || !(needsRows || model.absorbed || ["effect", "events"].includes(kind));
