import type { Session } from "../api/types";
import { Command } from "../ui/Command";
import { Message } from "../ui/Message";
import { connectCommands } from "./connectCommands";

export function EmptyFleet({ session }: { session: Session }) {
  const { token, agent } = connectCommands(session);
  return (
    <Message title="No node has reported yet">
      <Command label="1. Where the dashboard runs, create a token for the agents." text={token} />
      <Command label="2. Copy agent.token to a node and start the agent there. It only reads." text={agent} />
      <p>The node appears here as soon as it connects.</p>
    </Message>
  );
}
