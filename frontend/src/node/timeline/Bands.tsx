import { memo } from "preact/compat";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { parseCpus } from "../../cpus/cpuset";
import { usePalette } from "../../ui/palette";
import type { NodeMode } from "../heatmap/tones";
import { ownerLetter, type Owners, ownerTone } from "../owners";
import type { Grant } from "./periods";
import { faultBlocks, type Geometry, grantBlocks } from "./blocks";
import { drawPlot } from "./draw";
import type { History } from "./useHistory";

const SMALLEST_LABEL = { width: 34, height: 10 };

interface Props extends Geometry {
  history: History;
  owners: Owners;
  mode: NodeMode;
  reserved: string;
  /** The other holders step back while a container or a pod is selected. */
  selectedSubject: string | null;
}

/** The rows themselves: a canvas, since there may be thousands of bands, with the labels that fit as text over it. */
export const Bands = memo(function Bands(props: Props) {
  const { history, rows, span, width, owners, mode, reserved, selectedSubject } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  const scale = devicePixelRatio;
  const grants = useMemo(() => grantBlocks(history.grants, { rows, span, width }), [history.grants, rows, span, width]);
  const toneOf = useMemo(
    () =>
      ({ subject }: Grant) => {
        if (selectedSubject && !`${subject}/`.startsWith(`${selectedSubject}/`)) return "other-owner";
        return mode === "role" ? "exclusive" : ownerTone(owners.get(subject) ?? 0);
      },
    [mode, owners, selectedSubject],
  );

  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.setTransform(scale, 0, 0, scale, 0, 0);
    const geometry = { rows, span, width };
    drawPlot(context, {
      ...geometry,
      grants,
      faults: faultBlocks(history.alarms, geometry),
      columns: history.columns,
      reserved: parseCpus(reserved),
      toneOf,
      byLoad: mode === "load",
      palette,
    });
  }, [history.alarms, history.columns, grants, rows, span, width, reserved, toneOf, mode, palette, scale]);

  const roomy = grants.filter(
    ({ left, right, top, bottom }) => right - left >= SMALLEST_LABEL.width && bottom - top >= SMALLEST_LABEL.height,
  );
  return (
    <>
      <canvas ref={canvas} width={Math.round(width * scale)} height={Math.round(rows.height * scale)} />
      {roomy.map(({ left, right, top, bottom, of: grant }, index) => (
        <span key={index} class="band" style={{ left, top, width: right - left, height: bottom - top }}>
          <span data-tone={toneOf(grant)} data-stopped={!grant.running || undefined}>
            <b>{ownerLetter(owners.get(grant.subject) ?? 0)}</b> {grant.subject}
          </span>
        </span>
      ))}
    </>
  );
});
