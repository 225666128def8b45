import type { TrackedNode } from "../api/types";

/** The dashboard lists the agent among a node's sources only to say that there is none. */
export function hasAgent({ sources }: TrackedNode): boolean {
  return sources.every(({ name }) => name !== "agent");
}
