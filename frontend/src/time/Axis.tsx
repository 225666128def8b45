import { useWidth } from "../ui/useWidth";
import { fractionOf, percentOf, type Period, ticksOf } from "./span";

const LABEL_WIDTH = 64;

/** Labels make way for those of the `cursors`. */
export function Axis({ period, cursors = [] }: { period: Period; cursors?: (number | null)[] }) {
  const [element, width] = useWidth<HTMLDivElement>();
  const apart = (a: number, b: number) => Math.abs(fractionOf(period, a) - fractionOf(period, b)) * width;
  const fits = (at: number) =>
    Math.min(apart(at, period.from), apart(at, period.to)) > 14 &&
    cursors.every((cursor) => cursor === null || apart(at, cursor) > 52);
  return (
    <div ref={element} class="axis" aria-hidden="true">
      {ticksOf(period, width / LABEL_WIDTH)
        .filter(({ at }) => fits(at))
        .map(({ at, label }) => (
          <span key={at} style={{ left: percentOf(period, at) }}>
            {label}
          </span>
        ))}
    </div>
  );
}
