/** What runs on a CPU besides containers: device interrupts, and the host's own tasks. */
import type { HostTask, Interrupt, TrackedNode } from "../../api/types";
import { useLocation } from "../../routing/location";
import { formatNumber } from "../../ui/format";

export const OVERLAYS = { interrupts: "Interrupts", host_tasks: "Host tasks" } as const;
export type Overlay = keyof typeof OVERLAYS;

export function useOverlay(): Overlay | null {
  const asked = useLocation().searchParams.get("overlay");
  return (Object.keys(OVERLAYS) as Overlay[]).find((overlay) => overlay === asked) ?? null;
}

export function describeInterrupt({ name, irq, per_second }: Interrupt): string {
  return `${name} (IRQ ${irq}), ${formatNumber(per_second)} or more a second`;
}

export function describeTask({ command, pid, cpus, pinned }: HostTask): string {
  // A viewer who is limited to namespaces is told neither.
  const name = pid === 0 ? "A task of the host" : `${command} (PID ${pid})`;
  return `${name}, ${pinned ? "pinned to" : "running on"} ${cpus}`;
}

export function overlayKey(node: TrackedNode, overlay: Overlay): string {
  const name = OVERLAYS[overlay].toLowerCase();
  if (node[overlay] === null) return `${name} unknown`;
  if (node[overlay].length === 0) return `no ${name} to show`;
  return overlay === "interrupts" ? "device interrupts a second, at least" : "host tasks pinned or running there";
}

/** The few characters that fit into a cell, or null where there is nothing. */
export function overlayTag(on: { interrupts: Interrupt[]; host_tasks: HostTask[] }, overlay: Overlay): string | null {
  if (on[overlay].length === 0) return null;
  if (overlay === "host_tasks") return String(on.host_tasks.length);
  const rate = on.interrupts.reduce((sum, { per_second }) => sum + per_second, 0);
  return rate >= 1e6 ? `${Math.floor(rate / 1e6)}M` : rate >= 1000 ? `${Math.floor(rate / 1000)}k` : String(rate);
}
