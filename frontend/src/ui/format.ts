const numbers = new Intl.NumberFormat("en-US");

export function formatNumber(value: number): string {
  return numbers.format(value);
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatDuration(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  if (whole < 120) return `${whole} s`;
  if (whole < 2 * 3600) return `${Math.floor(whole / 60)} min`;
  const minutes = Math.floor(whole / 60) % 60;
  if (whole < 2 * 86400) return `${Math.floor(whole / 3600)} h${minutes ? ` ${minutes} min` : ""}`;
  return `${Math.floor(whole / 86400)} days`;
}

/** Orders "node-2" before "node-10". */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;
