// Digits times a power of ten, correctly rounded. WebAssembly has no 128-bit product for Eisel and Lemire's method,
// so the product is taken to about 80 bits in pairs of doubles, and kept only if its error cannot change the rounding.
import { Lanes, lanes } from "./lanes";

/** Within this, no part of a product overflows or is subnormal. */
const GREATEST_POWER = 270;
const POWER_COUNT = 2 * GREATEST_POWER + 1;

/** Each power as its leading 26 bits and the rest. One more entry, of NaN, stands for every other power. */
const POWERS = memory.data((POWER_COUNT + 1) << 4, 16);

function leading(value: f64): f64 {
  return reinterpret<f64>(reinterpret<i64>(value) & (-1 << 27));
}

/** Only the rest is rounded, twice a step and by 2⁻⁷⁸ of the whole, so the last power is within 2⁻⁶⁸. */
function fillPowers(step: i32): void {
  let high: f64 = 1;
  let low: f64 = 0;
  for (let power = 0; abs(power) <= GREATEST_POWER; power += step) {
    v128.store(POWERS + ((power + GREATEST_POWER) << 4), f64x2(high, low));
    const next = leading(step > 0 ? (high + low) * 10 : (high + low) / 10);
    low = step > 0 ? high * 10 - next + low * 10 : (high - next * 10 + low) / 10;
    high = next;
  }
}

export function preparePowers(): void {
  fillPowers(1);
  fillPowers(-1);
  v128.store(POWERS + (POWER_COUNT << 4), f64x2.splat(NaN));
}

export function powerOfTen(power: i32): v128 {
  return v128.load(min<u32>(power + GREATEST_POWER, POWER_COUNT) << 4, POWERS);
}

/** Two numbers, each four groups of eight digits, times their powers. NaN past 20 digits, or next to a tie. */
export function scalePair(groupsA: v128, groupsB: v128, powerA: v128, powerB: v128): v128 {
  const upper = i32x4.shuffle(groupsA, groupsB, 0, 4, 1, 5);
  const lower = i32x4.shuffle(groupsA, groupsB, 2, 6, 3, 7);
  // Each of the three terms is exact, and so is each step that takes the leading bits out of their sum.
  const top = f64x2.mul(
    f64x2.convert_low_i32x4_s(i64x2.shuffle(upper, upper, 1, 3)),
    lanes(Lanes.TenQuadrillion),
  );
  const middle = f64x2.mul(f64x2.convert_low_i32x4_s(lower), lanes(Lanes.HundredMillion));
  const bottom = f64x2.convert_low_i32x4_s(i64x2.shuffle(lower, lower, 1, 3));
  const digits = f64x2.add(top, f64x2.add(middle, bottom));
  const digitsHigh = v128.and(digits, lanes(Lanes.Leading));
  const digitsLow = f64x2.add(f64x2.add(f64x2.sub(top, digitsHigh), middle), bottom);

  const powerHigh = i64x2.shuffle(powerA, powerB, 0, 2);
  const exact = f64x2.mul(digitsHigh, powerHigh);
  const rest = f64x2.add(
    f64x2.mul(digitsLow, powerHigh),
    f64x2.mul(digits, i64x2.shuffle(powerA, powerB, 1, 3)),
  );
  const doubt = f64x2.mul(exact, lanes(Lanes.Doubt));
  const least = f64x2.add(exact, f64x2.sub(rest, doubt));
  const most = f64x2.add(exact, f64x2.add(rest, doubt));

  const over = i32x4.gt_s(upper, lanes(Lanes.GroupLimits));
  const tooLong = v128.or(i32x4.shuffle(over, over, 0, 0, 1, 1), i32x4.shuffle(over, over, 2, 2, 3, 3));
  return v128.or(most, v128.or(f64x2.ne(least, most), tooLong));
}
