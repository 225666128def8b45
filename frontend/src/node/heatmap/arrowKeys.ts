const DIRECTIONS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The map is one tab stop, not hundreds. Arrow keys move to the nearest cell on the screen in their direction. */
export function moveWithArrows(event: KeyboardEvent): void {
  const direction = DIRECTIONS[event.key];
  if (!direction || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [right, down] = direction;
  const from = (event.target as Element).getBoundingClientRect();
  let nearest: HTMLElement | undefined;
  let shortest = Infinity;
  for (const cell of (event.currentTarget as Element).querySelectorAll<HTMLElement>("[data-cpu]")) {
    const { x, y } = cell.getBoundingClientRect();
    const ahead = (x - from.x) * right + (y - from.y) * down;
    const aside = Math.abs((x - from.x) * down + (y - from.y) * right);
    // Staying in the row or column counts for more than being close.
    const distance = ahead + 10 * aside;
    if (ahead > 1 && distance < shortest) [nearest, shortest] = [cell, distance];
  }
  nearest?.focus();
}
