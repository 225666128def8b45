import type { Timestamp } from "../api/types";

let offsetMs = 0;

export function setDashboardTime(now: Timestamp): void {
  offsetMs = Date.parse(now) - Date.now();
}

/** The dashboard's time. A laptop whose own clock is wrong must not make fresh data look old. */
export function dashboardTime(): number {
  return Date.now() + offsetMs;
}
