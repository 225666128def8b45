/** Where a plan's cells and frames lie in a rectangle. Lengths are whole device pixels, so that edges are sharp. */
import { type Frame, type Plan, rowsOf, threadsOf } from "./plan";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Cell extends Rect {
  cpu: number;
  /** Among the threads of its core. */
  isFirst: boolean;
  isLast: boolean;
}

export interface Geometry {
  /** Of a cell. Without gaps they are fractions, and single cells are a pixel more or less: some get none. */
  width: number;
  height: number;
  cells: Cell[];
  /** Outer ones first. */
  frames: (Rect & { label: string; depth: number })[];
}

export interface Room {
  width: number;
  height: number;
  /** Device pixels to a CSS pixel. */
  ratio: number;
  /** The largest side of a cell. */
  largest: number;
  /** From 0 to 1: how much of the room for their borders and labels the frames get. */
  labels: number;
  /** From 0 to 1: how far the cells give up their shape and their gaps to fill the room, as they do from far. */
  filling: number;
}

interface Spacing {
  thread: number;
  core: number;
  /** Between the outermost frames, and between inner ones. */
  outer: number;
  inner: number;
  padding: number;
  heading: number;
}

export const HEADING = 15;
const SMALLEST_SPACED = 3.5;
const LEAST_SHARE = 0.4;

export function geometryOf(plan: Plan, room: Room): Geometry {
  const bare = { thread: 0, core: 0, outer: 0, inner: 0, padding: 0, heading: 0 };
  const sideWith = (spacing: Spacing) => Math.min(...largestCell(plan, spacing, room));
  const pitch = sideWith(bare);
  // A machine of very many frames does without their labels, or even their gaps, rather than without its CPUs.
  const choices = [spacingFor(pitch, room), spacingFor(pitch, { ...room, labels: 0 })];
  const spacing = choices.find((choice) => sideWith(choice) >= pitch * LEAST_SHARE) ?? bare;
  let [width, height] = largestCell(plan, spacing, room);
  const stretch = (spacing.core ? 1.25 : 1.6) + 3 * room.filling ** 3;
  [width, height] = [Math.min(width, height * stretch), Math.min(height, width * stretch)];
  if (spacing.core) [width, height] = [Math.max(1, Math.floor(width)), Math.max(1, Math.floor(height))];
  const geometry: Geometry = { width, height, cells: [], frames: [] };
  place(plan, spacing, geometry, true);
  return geometry;
}

function spacingFor(pitch: number, { ratio, labels, filling }: Room): Spacing {
  const hair = pitch < SMALLEST_SPACED + 5 * filling ? 0 : Math.max(1, Math.round(pitch / 40));
  const core = pitch < 9 * ratio || !hair ? hair : Math.max(hair + 1, Math.round(pitch / 11));
  const framed = pitch < 8 * ratio ? 0 : labels;
  const between = (share: number) =>
    Math.max(core, Math.round(pitch * share * (1 - framed) * (1 - filling) + 4 * ratio * framed));
  return {
    thread: hair,
    core,
    outer: between(pitch < 1.2 ? 0 : 0.6),
    inner: between(pitch < 2.5 ? 0 : 0.36),
    padding: Math.round(Math.max(4 * ratio, pitch / 12) * framed),
    heading: Math.round(HEADING * ratio * framed),
  };
}

/** The whole's extent grows in a straight line with the cells', or nearly so. */
function largestCell(plan: Plan, spacing: Spacing, room: Room): [number, number] {
  const extentAt = (side: number) => place(plan, spacing, { width: side, height: side, cells: [], frames: [] }, false);
  const [none, most] = [extentAt(0), extentAt(room.largest)];
  const fit = (available: number, axis: 0 | 1) =>
    room.largest * Math.max(0, Math.min(1, (available - none[axis]) / (most[axis] - none[axis] || 1)));
  return [fit(room.width, 0), fit(room.height, 1)];
}

/** Returns the whole's extent. With `keep`, it adds the cells and frames to the geometry. */
function place(plan: Plan, spacing: Spacing, geometry: Geometry, keep: boolean): [number, number] {
  const { width, height } = geometry;

  function placeCores(frame: Frame, left: number, top: number): [number, number] {
    const across = width + spacing.core;
    const down = threadsOf(frame) * (height + spacing.thread) - spacing.thread + spacing.core;
    if (keep) {
      frame.cores.forEach((cpus, core) =>
        cpus.forEach((cpu, thread) => {
          const x = left + (core % plan.coreColumns) * across;
          const y = top + Math.floor(core / plan.coreColumns) * down + thread * (height + spacing.thread);
          geometry.cells.push({
            cpu,
            isFirst: thread === 0,
            isLast: thread === cpus.length - 1,
            ...snapped(x, y, width, height),
          });
        }),
      );
    }
    const [columns, rows] = [Math.min(plan.coreColumns, frame.cores.length), frame.cores.length / plan.coreColumns];
    return [columns * across - spacing.core, Math.ceil(rows) * down - spacing.core];
  }

  function placeInside(frame: Frame, left: number, top: number, depth: number): [number, number] {
    if (frame.frames.length === 0) return placeCores(frame, left, top);
    const gap = depth ? spacing.inner : spacing.outer;
    let [right, y] = [left, top];
    for (const row of rowsOf(frame.frames, plan.frameColumns[depth] ?? 1)) {
      let [x, tallest] = [left, 0];
      for (const inner of row) {
        const { padding, heading } = spacing;
        const index = geometry.frames.length;
        const inside = placeInside(inner, x + padding, y + padding + heading, depth + 1);
        const [across, down] = [inside[0] + 2 * padding, inside[1] + 2 * padding + heading];
        if (keep && padding)
          geometry.frames.splice(index, 0, { label: inner.label, depth, ...snapped(x, y, across, down) });
        x += across + gap;
        tallest = Math.max(tallest, down);
      }
      right = Math.max(right, x - gap);
      y += tallest + gap;
    }
    return [right - left, y - gap - top];
  }

  return placeInside(plan.root, 0, 0, 0);
}

function snapped(left: number, top: number, width: number, height: number): Rect {
  const [x, y] = [Math.round(left), Math.round(top)];
  return { x, y, width: Math.round(left + width) - x, height: Math.round(top + height) - y };
}

export function contains({ x, y, width, height }: Rect, point: { x: number; y: number }): boolean {
  return x <= point.x && point.x < x + width && y <= point.y && point.y < y + height;
}
