import { useEffect, useRef, useState } from "preact/hooks";

/** Follows a value at once after a pause, but no more often than every `ms`. The last value always gets through. */
export function useThrottled<T>(value: T, ms: number): T {
  const [, setTicks] = useState(0);
  const held = useRef<{ value: T; at: number }>();
  held.current ??= { value, at: -Infinity }; // As the hook's argument, the first value would be kept for good.
  const wait = held.current.at + ms - performance.now();
  if (value !== held.current.value && (wait <= 0 || held.current.value === undefined)) {
    held.current = { value, at: performance.now() };
  }
  const isBehind = value !== held.current.value;
  useEffect(() => {
    if (!isBehind) return;
    const timer = setTimeout(() => setTicks((ticks) => ticks + 1), wait);
    return () => clearTimeout(timer);
  }, [isBehind, wait]);
  return held.current.value;
}
