import type { NodeEvent } from "../api/types";
import { Prose } from "../findings/Prose";
import { Link } from "../routing/Link";
import { nodeUrl } from "../routing/routes";
import { Moment } from "../time/Moment";
import { groupBy } from "../ui/groupBy";

interface Props {
  events: NodeEvent[];
  empty: string;
  withNodes?: boolean;
}

/** Each time is a link to the node at that moment. */
export function EventList({ events, empty, withNodes }: Props) {
  if (events.length === 0) return <p class="muted">{empty}</p>;
  return (
    <ul class="plain-list event-list">
      {groupBy(events, ({ at, node }) => `${at} ${node}`).map(([key, together]) => (
        <li key={key}>
          <Link href={nodeUrl(together[0].node, { at: together[0].at })}>
            <Moment at={Date.parse(together[0].at)} />
            {withNodes && <small> on {together[0].node}</small>}
          </Link>
          {together.map(({ id, kind, message, subject, node }) => (
            <p key={id}>
              {kind === "finding-opened" && <b>Opened: </b>}
              <Prose text={message} subjects={[subject]} node={node} />
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
