const WIDTH = 140;
const HEIGHT = 22;

/** Steps from zero to the pool's size, with a break where there was no data. */
export function sparkPath(free: (number | null)[], top: number): string {
  const step = WIDTH / free.length;
  return free
    .map((value, index) => {
      if (value === null) return "";
      const y = (HEIGHT - 1 - ((HEIGHT - 2) * value) / top).toFixed(1);
      const start = typeof free[index - 1] === "number" ? `V${y}` : `M${(index * step).toFixed(1)} ${y}`;
      return `${start}H${((index + 1) * step).toFixed(1)}`;
    })
    .join("");
}

export function Sparkline({ free, total }: { free: (number | null)[]; total: number | null }) {
  const known = free.filter((value) => value !== null);
  if (known.length === 0) return null;
  const label = `From ${known[0]} to ${known.at(-1)} free CPUs; at least ${Math.min(...known)}`;
  return (
    <svg
      class="sparkline"
      width={WIDTH}
      height={HEIGHT}
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      <title>{label}</title>
      <path d={sparkPath(free, Math.max(1, total ?? 0, ...known))} />
    </svg>
  );
}
