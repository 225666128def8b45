import type { Session } from "../api/types";
import { setParams } from "../routing/location";
import { rightsOf } from "../session/rights";
import { Command } from "../ui/Command";
import { Message } from "../ui/Message";
import { useChoice } from "../ui/ParamChoice";
import { clusterCommands, connectCommands } from "./connectCommands";

const PLACES = { cluster: "A cluster", machine: "One machine" };

export function EmptyFleet({ session }: { session: Session }) {
  const place = useChoice("on", ["cluster", "machine"]);
  const { token, agent } = connectCommands(session);
  if (!rightsOf(session).seeAll) {
    return (
      <Message title="No node has reported yet">
        <p>Nodes appear here as soon as an admin has connected their agents.</p>
      </Message>
    );
  }
  return (
    <Message title="No node has reported yet">
      <p>Each node needs an agent, which only reads. A node appears here as soon as its agent connects.</p>
      <div>
        <div class="segmented plain" role="group" aria-label="Install on">
          {Object.entries(PLACES).map(([on, words]) => (
            <button key={on} type="button" aria-pressed={on === place} onClick={() => setParams({ on })}>
              {words}
            </button>
          ))}
        </div>
      </div>
      <Command label="1. Where the dashboard runs, create a token for the agents." text={token} />
      {place === "machine" ? (
        <Command label="2. Copy agent.token to a node and start the agent there." text={agent} />
      ) : (
        <>
          <Command
            label="2. Push the agent’s image to your REGISTRY (see docs/install.md). Then, in a checkout:"
            text={clusterCommands(session)}
          />
          <p>
            The nodes must be able to reach that address. If the chart installed this dashboard, it installed the agents
            too: see why they are silent with <code>kubectl logs</code> on one of their pods.
          </p>
        </>
      )}
    </Message>
  );
}
