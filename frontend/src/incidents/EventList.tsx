import type { NodeEvent } from "../api/types";
import { Prose } from "../findings/Prose";
import { Link } from "../routing/Link";
import { nodeUrl } from "../routing/routes";
import { Moment } from "../time/Moment";
import { groupBy } from "../ui/groupBy";

/** Each time is a link to the node at that moment. */
export function EventList({ events, empty }: { events: NodeEvent[]; empty: string }) {
  if (events.length === 0) return <p class="muted">{empty}</p>;
  return (
    <ul class="plain-list event-list">
      {groupBy(events, ({ at }) => at).map(([at, together]) => (
        <li key={at}>
          <Link href={nodeUrl(together[0].node, { at })}>
            <Moment at={Date.parse(at)} />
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
