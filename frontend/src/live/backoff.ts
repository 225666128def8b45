const FIRST_MS = 500;
const LONGEST_MS = 10_000;

/** The wait after some failures in a row. Jitter keeps a restarted dashboard from meeting every tab at once. */
export function backoffMs(failures: number): number {
  return Math.min(LONGEST_MS, FIRST_MS * 2 ** failures) * (0.5 + Math.random() / 2);
}
