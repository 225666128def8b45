import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const listeners = new WeakMap<Element, (near: boolean) => void>();
// One observer serves every element, since there may be thousands.
let observer: IntersectionObserver | undefined;

/** Follows whether an element is on the screen or a short scroll from it. */
export function useNearScreen<T extends Element>(): [RefObject<T>, boolean] {
  const ref = useRef<T>(null);
  const [near, setNear] = useState(false);
  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    observer ??= new IntersectionObserver(
      (entries) => entries.forEach((entry) => listeners.get(entry.target)?.(entry.isIntersecting)),
      { rootMargin: "100% 0px" },
    );
    listeners.set(element, setNear);
    observer.observe(element);
    return () => observer?.unobserve(element);
  }, []);
  return [ref, near];
}
