/** Wheel, drag and pinch. Points are device pixels from the element's corner. */
import type { Point } from "./camera";
import type { Viewer } from "./Viewer";

/** In CSS pixels: a press that moves further is no click. */
const SLACK = 4;
const PIXELS_PER_LINE = 32;

export function pointIn(element: Element, { clientX, clientY }: MouseEvent): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: (clientX - left) * devicePixelRatio, y: (clientY - top) * devicePixelRatio };
}

/** Returns the function that stops it. */
export function followGestures(element: HTMLElement, viewer: Viewer): () => void {
  const pressed = new Map<number, Point>();
  let isDragging = false;
  const stopping = new AbortController();
  const on = <Kind extends keyof HTMLElementEventMap>(kind: Kind, hear: (event: HTMLElementEventMap[Kind]) => void) =>
    element.addEventListener(kind, hear, { signal: stopping.signal, passive: false, capture: true });

  on("wheel", (event) => {
    // With the whole map in view, the wheel goes on to scroll the page.
    if (event.deltaY > 0 && !viewer.isZoomed && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = Math.max(-200, Math.min(200, event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1)));
    // A touchpad's pinch comes as a wheel with Ctrl, in smaller steps.
    viewer.zoomBy(
      Math.exp(-pixels * (event.ctrlKey && Math.abs(pixels) < 50 ? 0.012 : 0.003)),
      pointIn(element, event),
    );
  });

  on("pointerdown", (event) => {
    if (event.isPrimary) pressed.clear();
    if (event.button === 0) pressed.set(event.pointerId, pointIn(element, event));
    isDragging = pressed.size > 1;
  });

  on("pointermove", (event) => {
    const from = pressed.get(event.pointerId);
    if (!from || !event.buttons) return;
    const to = pointIn(element, event);
    if (!isDragging && distance(from, to) < SLACK * devicePixelRatio) return;
    isDragging = true;
    viewer.hold(true);
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, to);
    viewer.panBy({ x: (to.x - from.x) / pressed.size, y: (to.y - from.y) / pressed.size });
    const other = [...pressed.values()].find((point) => point !== to);
    if (!other || !distance(from, other)) return;
    viewer.zoomBy(distance(to, other) / distance(from, other), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
  });

  for (const kind of ["pointerup", "pointercancel"] as const) {
    on(kind, (event) => {
      pressed.delete(event.pointerId);
      if (pressed.size === 0) viewer.hold(false);
    });
  }
  on("dragstart", (event) => event.preventDefault());
  on("click", (event) => {
    if (!isDragging) return;
    isDragging = false;
    event.preventDefault();
    event.stopPropagation();
  });
  return () => stopping.abort();
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
