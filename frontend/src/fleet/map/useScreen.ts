import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Screen } from "./placement";

/** An element's size in device pixels, or null until it has one. */
export function useScreen(ref: RefObject<Element>): Screen | null {
  const [screen, setScreen] = useState<Screen | null>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => {
      const ratio = devicePixelRatio;
      const [width, height] = [Math.floor(element.clientWidth * ratio), Math.floor(element.clientHeight * ratio)];
      if (!width || !height) return;
      setScreen((old) =>
        old?.width === width && old.height === height && old.ratio === ratio ? old : { width, height, ratio },
      );
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    addEventListener("resize", measure); // The ratio can change alone.
    measure();
    return () => {
      observer.disconnect();
      removeEventListener("resize", measure);
    };
  }, [ref]);
  return screen;
}
