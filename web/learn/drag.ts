type Point = readonly [x: number, y: number];

const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** How far a finger must go sideways, in pixels, before it is dragging and not scrolling. */
const SLOP = 10;

/**
 * Makes an element answer to drags, taps and the arrow keys, in pixels from its top left corner. `by` is the
 * movement since the last call. A key has no place, so it gives no `at`. A finger that starts up or down scrolls
 * the page, and is not reported.
 */
export function onDrag(node: HTMLElement, listener: (by: Point, at?: Point) => void): void {
  let last: Point = [0, 0];
  let isDragging = false;
  const placeOf = ({ clientX, clientY }: PointerEvent): Point => {
    const { left, top } = node.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  node.tabIndex = 0;
  node.onpointerdown = (event) => {
    if (event.button !== 0) return;
    node.setPointerCapture(event.pointerId);
    last = placeOf(event);
    isDragging = event.pointerType !== "touch";
    if (isDragging) listener([0, 0], last);
  };
  node.onpointermove = (event) => {
    if (!node.hasPointerCapture(event.pointerId)) return;
    const at = placeOf(event);
    const by: Point = [at[0] - last[0], at[1] - last[1]];
    isDragging ||= Math.abs(by[0]) > Math.max(SLOP, Math.abs(by[1]));
    if (!isDragging) return;
    listener(by, at);
    last = at;
  };
  // A scroll ends with pointercancel, so this is a tap.
  node.onpointerup = (event) => {
    if (!isDragging && event.pointerType === "touch") listener([0, 0], last);
  };
  node.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    const pixels = event.shiftKey ? 1 : 8;
    listener([arrow[0] * pixels, arrow[1] * pixels]);
  };
}
