import { parseCpus } from "../../cpus/cpuset";
import { markedCpus } from "../../findings/findings";
import { fractionOf, type Period } from "../../time/span";
import { type Alarm, type Grant, overlaps } from "./periods";
import { type Extent, extentsOf, type Rows } from "./rows";

/** A rectangle of the plot, in CSS pixels. */
export interface Block<T> extends Extent {
  left: number;
  right: number;
  of: T;
}

export interface Geometry {
  rows: Rows;
  span: Period;
  width: number;
}

export function grantBlocks(grants: Grant[], geometry: Geometry): Block<Grant>[] {
  return blocksOf(grants, (grant) => grant.cpus, geometry);
}

/** The worst last, to be drawn on top. A note and an accepted finding are not drawn over the cores. */
export function faultBlocks(alarms: Alarm[], geometry: Geometry): Block<Alarm>[] {
  const ordered = ["warning", "critical"].flatMap((mark) => alarms.filter((alarm) => alarm.mark === mark));
  return blocksOf(ordered, ({ finding }) => markedCpus(finding), geometry);
}

function blocksOf<T extends Period>(items: T[], cpusOf: (item: T) => string, geometry: Geometry): Block<T>[] {
  const { rows, span, width } = geometry;
  const extents = new Map<string, Extent[]>();
  return items
    .filter((item) => overlaps(item, span))
    .flatMap((item) => {
      const cpus = cpusOf(item);
      const lanes = extents.get(cpus) ?? extentsOf(rows, parseCpus(cpus));
      extents.set(cpus, lanes);
      // However brief, it must leave a trace.
      const left = Math.min(width - 2, Math.round(fractionOf(span, item.from) * width));
      const right = Math.max(left + 2, Math.round(fractionOf(span, item.to) * width));
      return lanes.map((extent) => ({ ...extent, left, right, of: item }));
    });
}
