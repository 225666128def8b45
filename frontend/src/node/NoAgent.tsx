import type { Session, TrackedNode } from "../api/types";
import { connectCommands } from "../fleet/connectCommands";
import { Command } from "../ui/Command";

/** Stands where the timeline would. */
export function NoAgent({ node, session }: { node: TrackedNode; session: Session }) {
  const { token, agent } = connectCommands(session, node.name);
  return (
    <section class="card no-agent" aria-label="No agent">
      <h2>No agent has reported for this node</h2>
      <p class="muted">
        What is shown comes from the Kubernetes API. The map, the cpusets and the load need an agent on the node.
      </p>
      {!node.deleted && (
        <>
          <Command label="1. Where the dashboard runs, create a token, unless the agents have one." text={token} />
          <Command label="2. Copy agent.token to the node and start the agent there. It only reads." text={agent} />
        </>
      )}
    </section>
  );
}
