import { plot } from "@observablehq/plot";
import { checkOptions, pickOptions, type Rules } from "../../core/options.ts";
import { svgElement } from "./element.ts";
import type { Layer, Sheet } from "./sheet.ts";
import { FONT_SIZE } from "./text.ts";

/** A type of the DOM, named so that a project without the DOM's types can still import those of the pictures. */
type Dom<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Type }> ? Type : never;

/** A picture, laid out and ready to be drawn. `State` is the options that can change once it is. */
export interface Chart<State = object> {
  readonly width: number;
  readonly height: number;
  draw(document: Dom<"Document">): Drawing<State>;
}

export interface Drawing<State = object> {
  readonly node: Dom<"SVGSVGElement">;
  /** Redraws only what moves, within the same axes. A field that is left out keeps its value. */
  update(changes: State): void;
}

/** The part of a chart that can be redrawn. */
interface Motion<State> {
  readonly state: State;
  readonly rules: Rules<State>;
  layer(state: State): Layer;
  /** Lies under `layer`, and is redrawn only when one of its fields changes. */
  readonly backdrop?: { readonly fields: readonly (keyof State)[]; layer(state: State): Layer };
}

export function makeChart<State extends object>(
  sheet: Sheet,
  layers: readonly Layer[],
  motion?: Motion<State>,
): Chart<State> {
  const { width, height } = sheet;
  const draw = (document: Document): Drawing<State> => {
    // Only the marks are kept: Plot's own root carries a style sheet that would apply to the whole page.
    const render = (layer: Layer) =>
      [...plot({ ...layer, width, height, document }).children].filter(
        (child) => child.localName !== "style",
      );
    const node = svgElement(document, "svg", {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": sheet.description,
      "font-family": "system-ui, 'DejaVu Sans', sans-serif",
      "font-size": FONT_SIZE,
      "text-anchor": "middle",
      color: sheet.palette.ink,
      fill: "currentColor",
    });
    node.append(...[sheet.layer, ...layers].flatMap(render));
    if (!motion) return { node, update: (changes) => checkOptions<object>(changes, {}) };

    const { rules, layer, backdrop } = motion;
    let state = pickOptions(motion.state, rules);
    const [behind, front] = [backdrop?.layer, layer].map((part) => {
      const group = node.appendChild(svgElement(document, "g", {}));
      if (part) group.append(...render(part(state)));
      return group;
    });
    const update = (changes: State) => {
      checkOptions(changes, rules);
      const next = { ...state, ...changes };
      front.replaceChildren(...render(layer(next)));
      if (backdrop?.fields.some((field) => next[field] !== state[field]))
        behind.replaceChildren(...render(backdrop.layer(next)));
      state = next;
    };
    return { node, update };
  };
  return { width, height, draw };
}
