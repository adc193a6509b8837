/** A double-double number: the unevaluated sum of a high and a low part, good to about 32 digits. */
export type Extended = readonly [high: number, low: number];

/** A vector with few non-zero entries, by index. */
export type Sparse = Map<number, Extended>;

export const ONE: Extended = [1, 0];

function normalize(high: number, low: number): Extended {
  const sum = high + low;
  return [sum, low - (sum - high)];
}

export function add(a: Extended, b: Extended): Extended {
  const sum = a[0] + b[0];
  const part = sum - a[0];
  return normalize(sum, a[0] - (sum - part) + (b[0] - part) + (a[1] + b[1]));
}

export function negate(a: Extended): Extended {
  return [-a[0], -a[1]];
}

function upperHalf(value: number): number {
  const spread = value * 134217729;
  return spread - (spread - value);
}

export function multiply(a: Extended, b: Extended): Extended {
  const product = a[0] * b[0];
  const aUpper = upperHalf(a[0]);
  const bUpper = upperHalf(b[0]);
  const aLower = a[0] - aUpper;
  const bLower = b[0] - bUpper;
  const error = aUpper * bUpper - product + aUpper * bLower + aLower * bUpper + aLower * bLower;
  return normalize(product, error + (a[0] * b[1] + a[1] * b[0]));
}

export function divide(a: Extended, b: Extended): Extended {
  const first = a[0] / b[0];
  return normalize(first, add(a, multiply(b, [-first, 0]))[0] / b[0]);
}

/** target += multiplier × source. */
export function addMultiple(target: Sparse, source: Sparse, multiplier: Extended): void {
  if (multiplier[0] === 0) return;
  for (const [index, value] of source) {
    const old = target.get(index);
    const term = multiply(multiplier, value);
    target.set(index, old ? add(old, term) : term);
  }
}
