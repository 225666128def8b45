/** Packs groups of so many nodes into a width. Lengths are in slots. */

export interface Spacing {
  heading: number;
  gap: number;
  narrowest: number;
  /** The width of a heading's character. */
  character: number;
}

export interface Group {
  count: number;
  /** The length of its heading. */
  characters: number;
}

export interface Packing {
  width: number;
  height: number;
  heading: number;
  places: { left: number; top: number; columns: number; rows: number; span: number }[];
}

/** On shelves, in order. Of all heights for a shelf, the one that makes the whole lowest. */
export function pack(groups: Group[], room: number, spacing: Spacing): Packing {
  const counts = groups.map(({ count }) => count);
  const tallest = Math.min(Math.max(...counts), Math.ceil(2 * Math.sqrt(counts.reduce((sum, count) => sum + count))));
  let best = shelve(groups, room, 1, spacing);
  for (let rows = 2; rows <= tallest; rows++) {
    const packing = shelve(groups, room, rows, spacing);
    if (packing.height < best.height - 1e-9) best = packing;
  }
  return best;
}

function shelve(groups: Group[], room: number, rows: number, { heading, gap, narrowest, character }: Spacing): Packing {
  const columnsOf = (count: number, its: number) => Math.max(1, Math.min(Math.floor(room), Math.ceil(count / its)));
  const spanOf = (count: number, its: number) => Math.max(Math.min(narrowest, room), columnsOf(count, its));
  const widthOf = (shelf: Group[], its: number) =>
    shelf.reduce((sum, { count }) => sum + spanOf(count, its) + gap, -gap);
  const packing: Packing = { width: 0, height: 0, heading, places: [] };
  for (let first = 0, end = 1; first < groups.length; first = end++) {
    let used = spanOf(groups[first]?.count ?? 0, rows);
    while (end < groups.length && (used += gap + spanOf(groups[end]?.count ?? 0, rows)) <= room) end++;
    const shelf = groups.slice(first, end);
    let fewest = rows;
    while (fewest > 1 && widthOf(shelf, fewest - 1) <= room) fewest--;
    const top = packing.height + heading;
    let left = 0;
    // Long headings get only what the shelf has left, so that they make no node smaller.
    let spare = room - widthOf(shelf, fewest) - gap;
    for (const { count, characters } of shelf) {
      const [columns, least] = [columnsOf(count, fewest), spanOf(count, fewest)];
      const span = Math.max(least, Math.min(least + spare, characters * character));
      spare -= span - least;
      packing.places.push({ left, top, columns, span, rows: Math.ceil(count / columns) });
      packing.width = Math.max(packing.width, left + span);
      packing.height = Math.max(packing.height, top + Math.ceil(count / columns));
      left += span + gap;
    }
  }
  return packing;
}
