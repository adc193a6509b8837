import { COMMA, CR, LF, QUOTE, SPACE, ZERO } from "./state";

export enum Lanes {
  Zero = 0,
  /** Added with saturation, it sets the top bit of any byte past 9. */
  PastNine = 16,
  Tens = 32,
  Hundreds = 48,
  Myriads = 64,
  HundredMillion = 80,
  LineFeed = 96,
  Return = 112,
  Quote = 128,
  TenQuadrillion = 144,
  /** Keeps the leading 26 bits of a double. */
  Leading = 160,
  /** Bounds the relative error of a number's 80-bit value. */
  Doubt = 176,
  /** The most in the two highest groups of two cells. */
  GroupLimits = 192,
  /** Also the bit that makes a letter lower case. */
  Space = 208,
  LetterE = 224,
  Comma = 240,
  Brace = 256,
}

const LANES = memory.data(272, 16);

export function prepareLanes(): void {
  v128.store(LANES + Lanes.Zero, i8x16.splat(<i8>ZERO));
  v128.store(LANES + Lanes.PastNine, i8x16.splat(118));
  v128.store(LANES + Lanes.Tens, i16x8.splat((10 << 8) | 1));
  v128.store(LANES + Lanes.Hundreds, i32x4.splat((1 << 16) | 100));
  v128.store(LANES + Lanes.Myriads, i32x4.splat((1 << 16) | 10_000));
  v128.store(LANES + Lanes.HundredMillion, f64x2.splat(1e8));
  v128.store(LANES + Lanes.LineFeed, i8x16.splat(<i8>LF));
  v128.store(LANES + Lanes.Return, i8x16.splat(<i8>CR));
  v128.store(LANES + Lanes.Quote, i8x16.splat(<i8>QUOTE));
  v128.store(LANES + Lanes.TenQuadrillion, f64x2.splat(1e16));
  v128.store(LANES + Lanes.Leading, i64x2.splat(-1 << 27));
  v128.store(LANES + Lanes.Doubt, f64x2.splat(reinterpret<f64>((<u64>(1023 - 67)) << 52)));
  v128.store(LANES + Lanes.GroupLimits, i32x4(0, 0, 9999, 9999));
  v128.store(LANES + Lanes.Space, i8x16.splat(<i8>SPACE));
  v128.store(LANES + Lanes.LetterE, i8x16.splat(101));
  v128.store(LANES + Lanes.Comma, i8x16.splat(<i8>COMMA));
  v128.store(LANES + Lanes.Brace, i8x16.splat(125));
}

/** A vector constant. It is one load, where V8 would rebuild a literal in three steps at every use. */
export function lanes(which: Lanes): v128 {
  return v128.load(LANES + which);
}
