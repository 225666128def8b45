import type { RefObject } from "preact";
import { type MutableRef, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { setParams, useLocation } from "../../routing/location";
import { usePalette } from "../../ui/palette";
import { type Camera, formatView, overview, parseView } from "./camera";
import { followGestures } from "./gestures";
import type { Placement, Screen } from "./placement";
import type { Scene } from "./scene";
import { Viewer } from "./Viewer";

/** Draws the scene on the canvas. The camera is null while it moves. */
export function useViewer(
  canvas: RefObject<HTMLCanvasElement>,
  scene: Scene | null,
  screen: Screen | null,
  pointed: string | null,
): [Viewer | undefined, Camera | null] {
  const palette = usePalette();
  const [viewer, camera, shown] = useCanvasViewer(canvas);
  useLayoutEffect(() => {
    if (scene && screen) viewer?.show(scene, screen, palette, pointed);
  }, [viewer, scene, screen, palette, pointed]);
  useViewInAddress(viewer, camera, shown, scene?.placement, screen);
  return [viewer, camera];
}

/** What the camera was last set from, and whether a user has moved it since. */
type Shown = MutableRef<{ view?: string | null; layout?: object; screen?: Screen; isMoved?: boolean }>;

// An effect keeps all that its render saw, until it runs again. Those below seldom do, so they must not see the fleet.

function useCanvasViewer(canvas: RefObject<HTMLCanvasElement>): [Viewer | undefined, Camera | null, Shown] {
  const [viewer, setViewer] = useState<Viewer>();
  const [camera, setCamera] = useState<Camera | null>(null);
  const shown: Shown = useRef({});

  useLayoutEffect(() => {
    if (!canvas.current?.parentElement) return;
    const created = new Viewer(canvas.current, (rested) => {
      shown.current.isMoved ||= rested === null;
      setCamera(rested);
    });
    const unfollow = followGestures(canvas.current.parentElement, created);
    const timer = setInterval(() => created.draw(), 1000); // The ages in the captions go on without news.
    setViewer(created);
    return () => {
      clearInterval(timer);
      unfollow();
      created.stop();
    };
  }, [canvas]);

  return [viewer, camera, shown];
}

/** Keeps the camera and the address in step. */
function useViewInAddress(
  viewer: Viewer | undefined,
  camera: Camera | null,
  shown: Shown,
  placement: Placement | undefined,
  screen: Screen | null,
): void {
  const view = useLocation().searchParams.get("view");

  useLayoutEffect(() => {
    if (!viewer || !placement || !screen) return;
    const before = shown.current;
    const isSameMap = before.layout === placement.layout && before.screen === screen;
    if (isSameMap && before.view === view) return;
    shown.current = { view, layout: placement.layout, screen };
    const asked = parseView(view, placement, screen) ?? overview(placement, screen);
    if (isSameMap) viewer.flyTo(asked);
    else viewer.jumpTo(asked);
  }, [viewer, shown, placement, screen, view]);

  useEffect(() => {
    if (!camera || !placement || !screen || !shown.current.isMoved) return;
    const moved = formatView(camera, placement, screen);
    shown.current = { ...shown.current, view: moved, isMoved: false };
    setParams({ view: moved });
  }, [camera, shown, placement, screen]);
}
