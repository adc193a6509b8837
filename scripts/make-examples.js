// Writes the synthetic files of examples/. The seeds are fixed, so every run gives the same bytes.
import { mkdirSync, writeFileSync } from "node:fs";
import { seeded } from "../test/support/random.js";

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const roundTo = (value, step) => Math.round(value / step) * step;

function drawHouse({ normal }) {
  const area = Math.round(clamp(1850 * Math.exp(0.35 * normal()), 700, 4500));
  const bedrooms = clamp(Math.round(1.9 + area / 1600 + 0.6 * normal()), 1, 5);
  return { area, bedrooms };
}

function houses(random) {
  const premium = { central: 0, harbour: 35_000, north: -40_000, west: -15_000 };
  const rows = Array.from({ length: 200 }, () => {
    const { area, bedrooms } = drawHouse(random);
    const age = Math.floor(70 * random.uniform() ** 1.3);
    const district = random.pick(Object.keys(premium));
    const value = 90_000 + 130 * area + 8_000 * bedrooms - 900 * age + premium[district];
    return [area, bedrooms, age, district, roundTo(value + 28_000 * random.normal(), 100)];
  });
  return [["area", "bedrooms", "age", "district", "price"], ...rows];
}

/** Many small cities and a few large ones. The mean square stays under 200, so α = 0.01 is stable unscaled. */
function cities({ uniform, normal }) {
  return Array.from({ length: 97 }, () => {
    const population = 5 + Math.min(17.5, -3.4 * Math.log(uniform()));
    return [population.toFixed(4), (-3.5 + 1.15 * population + 2.8 * normal()).toFixed(4)];
  });
}

function sales(random) {
  return Array.from({ length: 47 }, () => {
    const { area, bedrooms } = drawHouse(random);
    const value = 85_000 + 135 * area - 4_000 * bedrooms;
    return [area, bedrooms, roundTo(value + 55_000 * random.normal(), 100)];
  });
}

/** Stores in several regions. Those of the north run a loyalty scheme from 2020, and costs move prices but not demand. */
function stores({ normal }) {
  const trend = Array.from({ length: 8 }, (_, year) => 0.02 * year + 0.03 * normal());
  const rows = Array.from({ length: 60 }, (_, store) => {
    const [size, region] = [0.4 * normal(), ["north", "east", "south"][store % 3]];
    return trend.map((drift, year) => {
      const [cost, demand] = [0.15 * normal(), 0.08 * normal()];
      const price = 0.7 * cost + 0.6 * demand + 0.15 * size + 0.02 * normal();
      const scheme = Number(region === "north" && year >= 4);
      const units = 7 + size + drift - 1.2 * price + 0.1 * scheme + demand;
      const [paid, charged] = [3 * Math.exp(cost), 5 * Math.exp(price)].map((value) => value.toFixed(2));
      return [`s${store + 1}`, region, 2016 + year, scheme, paid, charged, Math.round(Math.exp(units))];
    });
  });
  return [["store", "region", "year", "scheme", "cost", "price", "units"], ...rows.flat()];
}

const folder = new URL("../examples/", import.meta.url);
const save = (name, rows) => writeFileSync(new URL(name, folder), `${rows.join("\n")}\n`);

mkdirSync(new URL("course", folder), { recursive: true });
save("houses.csv", houses(seeded(1)));
save("course/ex1data1.txt", cities(seeded(2)));
save("course/ex1data2.txt", sales(seeded(3)));
save("stores.csv", stores(seeded(4)));
