import type { Difference, Outlier } from "../api/types";
import { NodeLinks } from "../fleet/NodeLinks";
import { Link } from "../routing/Link";
import { useLocation } from "../routing/location";
import { withParams } from "../routing/routes";
import { compareNames, formatNumber, plural } from "../ui/format";
import { groupBy } from "../ui/groupBy";

type Members = [Outlier, ...Outlier[]];

/** Those with an odd node first, then those that are split. */
export function Pools({ nodes }: { nodes: Outlier[] }) {
  const rank = (members: Members) =>
    members.some(({ odd }) => odd) ? 0 : members.some(({ differences }) => differences.length) ? 1 : 2;
  const pools = groupBy(nodes, ({ group_by, group, simulated }) => JSON.stringify([group_by, group, simulated])).sort(
    ([first, a], [second, b]) => rank(a) - rank(b) || compareNames(first, second),
  );
  if (pools.length === 0) return <p class="card">There is no node to compare.</p>;
  return (
    <>
      {pools.map(([key, members]) => (
        <Pool key={key} members={members} />
      ))}
    </>
  );
}

function Pool({ members }: { members: Members }) {
  const { group_by, group, simulated } = members[0];
  const name = group === null ? `Without ${group_by ?? "a known pool label"}` : `${group_by ?? ""}=${group}`;
  const found = members.flatMap((member) => member.differences.map((difference) => ({ member, difference })));
  const rows = groupBy(found, ({ difference: { trait, value } }) => `${trait}\n${value}`).sort(
    ([first, [a]], [second, [b]]) =>
      Number(a.difference.usual === null) - Number(b.difference.usual === null) || compareNames(first, second),
  );
  const gaps = members.flatMap((member) => member.unknown.map((trait) => ({ member, trait })));
  return (
    <section class="card pool-differences" aria-label={name}>
      <h2>
        {name} {simulated && <span class="badge simulated">Simulated</span>}{" "}
        <span class="muted">
          · {plural(members.length, "node")} · {conclusion(members)}
        </span>
      </h2>
      {rows.length > 0 && (
        <div class="containers listing traits">
          <table class="stacked">
            <thead>
              <tr>
                <th>In</th>
                <th>These nodes</th>
                <th>Have</th>
                <th>The rest have</th>
              </tr>
            </thead>
            <tbody>
              {rows.map(([key, same]) => (
                <Row
                  key={key}
                  difference={same[0].difference}
                  nodes={same.map(({ member }) => member)}
                  pool={members}
                />
              ))}
            </tbody>
          </table>
        </div>
      )}
      {gaps.length > 0 && (
        <p class="muted">
          Unknown:{" "}
          {groupBy(gaps, ({ trait }) => trait)
            .map(([trait, on]) => `${trait} on ${on.length === 1 ? on[0].member.node : plural(on.length, "node")}`)
            .join("; ")}
          .
        </p>
      )}
    </section>
  );
}

function conclusion(members: Members): string {
  const odd = members.filter(({ odd }) => odd).length;
  if (odd) return `${formatNumber(odd)} unlike the rest`;
  if (members.every(({ odd }) => odd === null)) return "not compared";
  if (members.some(({ differences }) => differences.length)) return "mixed, with no odd one out";
  return members.some(({ unknown }) => unknown.length) ? "alike in all that is known" : "all alike";
}

function Row({ difference, nodes, pool }: { difference: Difference; nodes: Outlier[]; pool: Outlier[] }) {
  const { trait, value, usual } = difference;
  const others = pool.filter((other) => !nodes.includes(other) && !other.unknown.includes(trait));
  const peer = others.find(({ differences }) => differences.every((each) => each.trait !== trait)) ?? others[0];
  const href = withParams(useLocation().href, { a: nodes[0]?.node ?? null, b: peer?.node ?? null });
  return (
    <tr data-differs={usual !== null || undefined}>
      <th scope="row">{trait}</th>
      <td data-heading="These nodes">
        <NodeLinks nodes={nodes} most={3} />
      </td>
      <td data-heading="Have">{value}</td>
      <td data-heading="The rest have">
        {usual ?? <span class="muted">no usual value</span>}{" "}
        <Link class="unbroken" href={href}>
          Side by side
        </Link>
      </td>
    </tr>
  );
}
