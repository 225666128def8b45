/** The map's keys. */
import { nearest, onScreen, type Point } from "./camera";
import { type Placement, rowPitch, type Screen, slotOf } from "./placement";
import type { Viewer } from "./Viewer";

export const ZOOM_STEP = 2;
export const KEY_HELP =
  "Arrows choose a node and Enter opens it. Plus and minus zoom, Shift with an arrow pans, and 0 shows all.";

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const ZOOMS: Record<string, number> = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

interface Stage {
  viewer: Viewer;
  placement: Placement;
  screen: Screen;
}

/** Returns the node that is chosen afterwards, or undefined if the key is not the map's. */
export function pressKey(event: KeyboardEvent, chosen: string | null, stage: Stage): string | null | undefined {
  const { viewer, placement, screen } = stage;
  const [arrow, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
  const middle = middleOf(placement, chosen);
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  if (arrow && event.shiftKey) {
    viewer.panBy({ x: (-arrow.x * screen.width) / 4, y: (-arrow.y * screen.height) / 4 }, true);
  } else if (arrow) {
    const next = middle ? (neighbour(placement, middle, arrow) ?? chosen) : firstInView(stage);
    reveal(next, stage);
    return next;
  } else if (zoom) {
    if (middle) viewer.flyTo({ ...middle, pitch: viewer.goal.pitch * zoom });
    else viewer.zoomBy(zoom);
  } else if (event.key === "0") {
    viewer.flyTo();
  } else {
    return event.key === "Escape" && chosen ? null : undefined;
  }
  return chosen;
}

export function middleOf(placement: Placement, name: string | null): Point | undefined {
  const slot = name === null ? undefined : slotOf(placement, name);
  return slot && { x: slot.x + 0.5, y: slot.y + 0.5 };
}

/** Straight on if there is a node there, and otherwise the nearest on that side. */
function neighbour(placement: Placement, from: Point, arrow: Point): string | null {
  const isAhead = ({ x, y }: Point) => x * arrow.x + y * arrow.y > 0.5;
  const isInLine = ({ x, y }: Point) => Math.abs(x * arrow.y + y * arrow.x) <= 0.5;
  return nearest(placement, from, (offset) => isAhead(offset) && isInLine(offset)) ?? nearest(placement, from, isAhead);
}

function firstInView({ viewer, placement }: Stage): string | null {
  return nearest(placement, viewer.isZoomed ? viewer.goal : { x: 0, y: 0 });
}

function reveal(name: string | null, { viewer, placement, screen }: Stage): void {
  const middle = middleOf(placement, name);
  if (!middle) return;
  const { pitch } = viewer.goal;
  const { x, y } = onScreen(middle, viewer.goal, screen);
  const isCut = (at: number, size: number, room: number) => Math.min(at, room - at) < size / 2 - 1;
  if (isCut(x, pitch, screen.width) || isCut(y, rowPitch(pitch), screen.height)) viewer.flyTo({ ...middle, pitch });
}
