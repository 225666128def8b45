import type { TrackedNode } from "../../api/types";
import { useLocation } from "../../routing/location";
import { NODE_MODES, type NodeMode } from "./tones";

/** What colour means. A machine without Kubernetes has only its load to show. */
export function useMode(node: TrackedNode): NodeMode {
  const colour = useLocation().searchParams.get("colour");
  const bare = node.managers.length === 0 && node.containers.length === 0;
  return NODE_MODES.find((known) => known === colour) ?? (bare ? "load" : "owner");
}
