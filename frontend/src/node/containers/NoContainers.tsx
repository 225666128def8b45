import type { TrackedNode } from "../../api/types";
import { useRights } from "../../session/rights";
import { hasAgent } from "../agent";

/** An empty list is good news only when everything could be read. */
export function NoContainers({ node }: { node: TrackedNode }) {
  const { seeAll } = useRights();
  return (
    <section class="card" aria-label="Containers">
      <h2>Containers</h2>
      <p class="muted">{seeAll ? explain(node) : "None from your namespaces is known here."}</p>
    </section>
  );
}

function explain(node: TrackedNode): string {
  const { sources, managers } = node;
  if (sources.some(({ status }) => status === "error")) {
    return "None is known, but some sources could not be read, so there may be containers here. See Sources.";
  }
  if (!hasAgent(node)) return "None is known from the Kubernetes API.";
  if (managers.length > 0)
    return "No containers were found. If pods do run here, see Sources for what the agent cannot see.";
  return "No Kubernetes was found on this machine, so the map shows its hardware and load only. On a node, each container is listed here with the CPUs that it holds.";
}
