import { DAY, HOUR, rfc3339 } from "./moments";

const LENGTHS = { "1 hour": HOUR, "1 day": DAY, "7 days": 7 * DAY, "30 days": 30 * DAY };

/** The `from` of a window that ends at a moment, or now. */
export function windowStart(window: keyof typeof LENGTHS, at: string | undefined): string {
  return at ? rfc3339(Date.parse(at) - LENGTHS[window]) : `-${LENGTHS[window] / HOUR}h`;
}
