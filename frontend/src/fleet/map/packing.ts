/** Packs groups of so many nodes into a width. Lengths are in slots. */

export interface Spacing {
  heading: number;
  gap: number;
  narrowest: number;
}

export interface Packing {
  width: number;
  height: number;
  heading: number;
  places: { left: number; top: number; columns: number; rows: number; span: number }[];
}

/** On shelves, in order. Of all heights for a shelf, the one that makes the whole lowest. */
export function pack(counts: number[], room: number, spacing: Spacing): Packing {
  const tallest = Math.min(Math.max(...counts), Math.ceil(2 * Math.sqrt(counts.reduce((sum, count) => sum + count))));
  let best = shelve(counts, room, 1, spacing);
  for (let rows = 2; rows <= tallest; rows++) {
    const packing = shelve(counts, room, rows, spacing);
    if (packing.height < best.height - 1e-9) best = packing;
  }
  return best;
}

function shelve(counts: number[], room: number, rows: number, { heading, gap, narrowest }: Spacing): Packing {
  const columnsOf = (count: number, its: number) => Math.max(1, Math.min(Math.floor(room), Math.ceil(count / its)));
  const spanOf = (count: number, its: number) => Math.max(Math.min(narrowest, room), columnsOf(count, its));
  const widthOf = (shelf: number[], its: number) => shelf.reduce((sum, count) => sum + spanOf(count, its) + gap, -gap);
  const packing: Packing = { width: 0, height: 0, heading, places: [] };
  for (let first = 0, end = 1; first < counts.length; first = end++) {
    let used = spanOf(counts[first] ?? 0, rows);
    while (end < counts.length && (used += gap + spanOf(counts[end] ?? 0, rows)) <= room) end++;
    const shelf = counts.slice(first, end);
    let fewest = rows;
    while (fewest > 1 && widthOf(shelf, fewest - 1) <= room) fewest--;
    const top = packing.height + heading;
    let left = 0;
    for (const count of shelf) {
      const [columns, span] = [columnsOf(count, fewest), spanOf(count, fewest)];
      packing.places.push({ left, top, columns, span, rows: Math.ceil(count / columns) });
      packing.width = Math.max(packing.width, left + span);
      packing.height = Math.max(packing.height, top + Math.ceil(count / columns));
      left += span + gap;
    }
  }
  return packing;
}
