import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import type { NodeMap, TrackedFinding } from "../api/types";
import type { Load } from "../cpus/load";
import { layOutMap } from "./mapLayout";
import { faultyCpus, type FleetMode, mapTones } from "./mapTones";
import type { Palette } from "../ui/palette";

export const MAP_HEIGHT = 56;

interface Props {
  map: NodeMap;
  findings: TrackedFinding[];
  load: Load | undefined;
  mode: FleetMode;
  palette: Palette;
  width: number;
}

export function MiniMap({ map, findings, load, mode, palette, width }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scale = devicePixelRatio;
  const across = Math.round(width * scale);
  const down = Math.round(MAP_HEIGHT * scale);
  const layout = useMemo(() => layOutMap(map.groups, across, down, scale), [map, across, down, scale]);

  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    const toneOf = mapTones(map, mode, load);
    const faults = faultyCpus(findings);
    const { size, cells } = layout;
    context.clearRect(0, 0, across, down);
    context.strokeStyle = palette("unknown");
    for (const { cpu, x, y } of cells) {
      const tone = (mode === "role" && faults.get(cpu)) || toneOf(cpu);
      if (tone === "unknown") {
        context.strokeRect(x + 0.5, y + 0.5, size - 1, size - 1);
      } else if (tone === "offline") {
        context.beginPath();
        context.moveTo(x, y);
        context.lineTo(x + size, y + size);
        context.stroke();
      } else {
        context.fillStyle = palette(tone === "warning" ? "warning-fill" : tone);
        context.fillRect(x, y, size, size);
      }
    }
  }, [map, findings, load, mode, palette, layout, across, down]);

  return <canvas ref={canvas} width={across} height={down} style={{ width, height: MAP_HEIGHT }} aria-hidden="true" />;
}
