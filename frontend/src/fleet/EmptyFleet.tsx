import type { Session } from "../api/types";
import { Command } from "../ui/Command";
import { Message } from "../ui/Message";
import { connectCommands } from "./connectCommands";

export function EmptyFleet({ session }: { session: Session }) {
  const { token, agent } = connectCommands(session);
  return (
    <Message title="No node has reported yet">
      <p>1. Where the dashboard runs, create a token for the agents:</p>
      <Command text={token} />
      <p>
        2. Copy <code>agent.token</code> to a node and start the agent there. It only reads.
      </p>
      <Command text={agent} />
      <p>The node appears here as soon as it connects.</p>
    </Message>
  );
}
