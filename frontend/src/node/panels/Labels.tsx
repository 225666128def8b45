import { Link } from "../../routing/Link";
import { fleetUrl } from "../../routing/routes";
import { compareNames } from "../../ui/format";

/** Each label leads to the nodes that have it. Without the cluster watcher they are unknown, and Sources says so. */
export function Labels({ labels }: { labels: Record<string, string> | null }) {
  const pairs = Object.entries(labels ?? {}).map(([key, value]) => `${key}=${value}`);
  if (pairs.length === 0) return null;
  return (
    <section class="card" aria-label="Labels">
      <h2>Labels</h2>
      <ul class="labels">
        {pairs.sort(compareNames).map((pair) => (
          <li key={pair}>
            <Link href={fleetUrl({ q: pair })}>{pair}</Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
