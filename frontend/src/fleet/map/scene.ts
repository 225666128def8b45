import type { Fleet, FleetNode } from "../fleet";
import type { Matches } from "../search";
import type { Placement } from "./placement";
import type { FleetMode } from "./tones";

/** All that a picture of the map shows, whatever the camera. */
export interface Scene {
  fleet: Fleet;
  placement: Placement;
  mode: FleetMode;
  /** The colour of each namespace that has one. */
  owners: ReadonlyMap<string, number> | null;
  /** Null without a search. */
  matches: Matches | null;
  /** Null while it is live. */
  at: number | null;
  /** Whether real and simulated nodes must be told apart from far. */
  isMixed: boolean;
}

export function isDimmed({ matches }: Scene, { name }: FleetNode): boolean {
  return matches !== null && !matches.has(name);
}
