// What the stages share. Every position is an address in memory.

export const TAB: u32 = 9;
export const LF: u32 = 10;
export const CR: u32 = 13;
export const SPACE: u32 = 32;
export const QUOTE: u32 = 34;
export const HASH: u32 = 35;
export const PLUS: u32 = 43;
export const COMMA: u32 = 44;
export const MINUS: u32 = 45;
export const POINT: u32 = 46;
export const ZERO: u32 = 48;

// biome-ignore lint/complexity/noStaticOnlyClass: AssemblyScript compiles static fields to globals that any file can set
export class Text {
  /** A space stands for runs of spaces and tabs. */
  static delimiter: u32;
  /** The text ends with a line break, and one comes before it. Reading up to 64 bytes past either is safe. */
  static end: usize;
}

export function isBreak(byte: u32): bool {
  return byte === LF || byte === CR;
}

/** White space that may surround a cell. */
export function isPadding(byte: u32): bool {
  return byte === SPACE || (byte === TAB && Text.delimiter !== TAB);
}

export function skipPadding(from: usize, to: usize): usize {
  while (from < to && isPadding(load<u8>(from))) from++;
  return from;
}

/** Line breaks in a range. CRLF counts once, at its CR. */
export function countLines(from: usize, to: usize): i32 {
  const lf = i8x16.splat(<i8>LF);
  const cr = i8x16.splat(<i8>CR);
  let lines = 0;
  for (let at = from; at < to; at += 16) {
    const bytes = v128.load(at);
    const alone = v128.andnot(i8x16.eq(bytes, lf), i8x16.eq(v128.load(at - 1), cr));
    const breaks = i8x16.bitmask(v128.or(alone, i8x16.eq(bytes, cr)));
    lines += popcnt(breaks & ((1 << (<i32>min(to - at, 16))) - 1));
  }
  return lines;
}
