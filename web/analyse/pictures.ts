import type { PlotKind } from "leastsq/plot";
import { byId, download, element, messageOf, onWidthChange, smallButton } from "../shared/dom.ts";
import { pictureOptions } from "../shared/theme.ts";
import { follow, state } from "../state.ts";
import { WorkerClient } from "../work/client.ts";
import type { SavedAnalysis } from "../work/protocol.ts";

/** The pictures to show where they apply, in order. */
const NAMES: Partial<Record<PlotKind, string>> = {
  fit: "The fit",
  coefficients: "Coefficients",
  effect: "The effect of the first predictor",
  events: "Effects by period",
  path: "The path of the penalty",
  residuals: "Residuals against fitted values",
  qq: "Normal Q–Q",
  scale: "Scale and location",
  leverage: "Residuals against leverage",
};

/** Pictures and reports have a worker of their own, so that they delay neither the page nor a fit. */
export const painter = new WorkerClient();

const holder = byId("pictures");
let frames: { kind: PlotKind; frame: HTMLElement }[] = [];
/** The analysis that the frames are for. */
let framed: SavedAnalysis | undefined;
/** Counts the rounds of drawing, so that one that is out of date stops. */
let round = 0;

/** Pictures are drawn to the width of their frames, so they wait until the view is shown. */
async function draw(): Promise<void> {
  const mine = ++round;
  const analysis = state.fit?.analysis;
  // The pictures of the last fit keep their place, greyed out, while the next are on their way.
  holder.inert = analysis !== framed;
  if (!analysis && !(state.fit?.model && state.activity)) setFrames(undefined, []);
  if (!analysis || state.view !== "analyse") return;
  try {
    const kinds = await painter.call("kinds", { analysis });
    if (mine !== round) return;
    if (analysis !== framed) setFrames(analysis, kinds);
    for (const { kind, frame } of frames) {
      const picture = await painter
        .call("picture", { analysis, kind, options: pictureOptions(frame) })
        .then((svg) => imageOf(svgBlob(svg), NAMES[kind]))
        .catch(errorNote);
      if (mine !== round) return;
      frame.replaceChildren(picture);
    }
  } catch (error) {
    if (mine !== round) return;
    setFrames(undefined, []);
    holder.append(errorNote(error));
  }
}

function setFrames(analysis: SavedAnalysis | undefined, kinds: readonly PlotKind[]): void {
  holder.replaceChildren();
  holder.inert = false;
  framed = analysis;
  const shown = (Object.keys(NAMES) as PlotKind[]).filter((kind) => kinds.includes(kind));
  frames = analysis ? shown.map((kind) => ({ kind, frame: addFigure(analysis, kind) })) : [];
}

function addFigure(analysis: SavedAnalysis, kind: PlotKind): HTMLElement {
  const frame = element("div");
  const buttons = (["svg", "png"] as const).map((format) =>
    smallButton(format.toUpperCase(), `Download ${format.toUpperCase()}: ${NAMES[kind]}`, async () => {
      try {
        const svg = svgBlob(await painter.call("picture", { analysis, kind }));
        download(`${kind}.${format}`, format === "svg" ? svg : await toPng(svg));
      } catch (error) {
        frame.append(errorNote(error));
      }
    }),
  );
  const caption = element("figcaption", { className: "row" }, "Download", ...buttons);
  holder.append(element("figure", { className: "card" }, frame, caption));
  return frame;
}

const svgBlob = (svg: string) => new Blob([svg], { type: "image/svg+xml" });
const errorNote = (error: unknown) => element("p", { className: "error" }, messageOf(error));

async function imageOf(svg: Blob, alt = ""): Promise<HTMLImageElement> {
  const image = element("img", { src: URL.createObjectURL(svg), alt });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

async function toPng(svg: Blob): Promise<Blob> {
  const image = await imageOf(svg);
  const canvas = new OffscreenCanvas(2 * image.naturalWidth, 2 * image.naturalHeight);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

follow(({ fit, activity, view, isDark }) => [fit, !fit?.analysis && activity, view, isDark], draw);
onWidthChange(byId("results"), draw);
