export interface Palette {
  readonly paper: string;
  readonly ink: string;
  readonly muted: string;
  readonly grid: string;
  /** The data. */
  readonly data: string;
  /** What the model says of it. It differs from `data` in lightness too, for print in grey. */
  readonly accent: string;
  /** Lines that must be told apart; each also has its own dashes or label. */
  readonly series: readonly string[];
  /** The surface, from its floor to its rim. */
  readonly relief: readonly string[];
}

export const PALETTES: Record<"light" | "dark", Palette> = {
  light: {
    paper: "#ffffff",
    ink: "#1c2330",
    muted: "#5b6575",
    grid: "#e4e7ec",
    data: "#3b7dc4",
    accent: "#b3380c",
    series: ["#1f5fa8", "#c77700", "#11805f", "#8a4fb5", "#3a9bc9", "#7a5c3a", "#c4508a", "#55606e"],
    relief: ["#eef7f4", "#69b0cf", "#1b3f80"],
  },
  dark: {
    paper: "#161a21",
    ink: "#e8ebf0",
    muted: "#a0a9b8",
    grid: "#2c333f",
    data: "#5b9fe3",
    accent: "#ffb27d",
    series: ["#6fb1f2", "#f0c052", "#4fcca0", "#c49af0", "#9adcf0", "#c9a57c", "#f08fbc", "#b4bdca"],
    relief: ["#1d3557", "#3f87bd", "#cfeaf2"],
  },
};

/** The colour and dashes of the line numbered `index`; no two of the first 40 are alike. */
export function seriesStyle({ series }: Palette, index: number) {
  const dashes = [undefined, "7 3", "2 3", "10 3 2 3", "4 4"];
  return { stroke: series[index % series.length], strokeDasharray: dashes[index % dashes.length] };
}
