import { Link } from "../routing/Link";
import { fleetUrl } from "../routing/routes";
import { Message } from "../ui/Message";

export function UnknownNode({ name }: { name: string }) {
  return (
    <Message title={`No node is named “${name}”`}>
      <p>Check the name, or start the agent on that node. It appears here as soon as it reports.</p>
      <Link href={fleetUrl()}>See the nodes that there are</Link>
    </Message>
  );
}
