import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { setParams, useLocation } from "../../routing/location";
import { usePalette } from "../../ui/palette";
import { type Camera, formatView, overview, parseView } from "./camera";
import { followGestures } from "./gestures";
import type { Screen } from "./placement";
import type { Scene } from "./scene";
import { Viewer } from "./Viewer";

/** Draws the scene on the canvas, and keeps the camera and the address in step. The camera is null while it moves. */
export function useViewer(
  canvas: RefObject<HTMLCanvasElement>,
  scene: Scene | null,
  screen: Screen | null,
  pointed: string | null,
): [Viewer | undefined, Camera | null] {
  const [viewer, setViewer] = useState<Viewer>();
  const [camera, setCamera] = useState<Camera | null>(null);
  const palette = usePalette();
  const view = useLocation().searchParams.get("view");
  const placement = scene?.placement;
  // What the camera was last set from, and whether a user has moved it since.
  const shown = useRef<{ view: string | null; layout?: object; screen?: Screen; isMoved?: boolean }>({ view });

  useLayoutEffect(() => {
    if (!canvas.current?.parentElement) return;
    const created = new Viewer(canvas.current, (rested) => {
      shown.current.isMoved ||= rested === null;
      setCamera(rested);
    });
    const unfollow = followGestures(canvas.current.parentElement, created);
    setViewer(created);
    return () => {
      unfollow();
      created.stop();
    };
  }, [canvas]);

  useLayoutEffect(() => {
    if (scene && screen) viewer?.show(scene, screen, palette, pointed);
  }, [viewer, scene, screen, palette, pointed]);

  useLayoutEffect(() => {
    if (!viewer || !placement || !screen) return;
    const before = shown.current;
    const isSameMap = before.layout === placement.layout && before.screen === screen;
    if (isSameMap && before.view === view) return;
    shown.current = { view, layout: placement.layout, screen };
    const asked = parseView(view, placement, screen) ?? overview(placement, screen);
    if (isSameMap) viewer.flyTo(asked);
    else viewer.jumpTo(asked);
  }, [viewer, placement, screen, view]);

  useEffect(() => {
    if (!camera || !placement || !screen || !shown.current.isMoved) return;
    shown.current = { ...shown.current, view: formatView(camera, placement, screen), isMoved: false };
    setParams({ view: shown.current.view });
  }, [camera, placement, screen]);

  // The ages in the captions go on without news.
  useEffect(() => {
    const timer = setInterval(() => viewer?.draw(), 1000);
    return () => clearInterval(timer);
  }, [viewer]);

  return [viewer, camera];
}
