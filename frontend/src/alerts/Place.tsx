import type { PossibleAlert } from "../api/alerting";
import { SimulatedTag } from "../fleet/SimulatedTag";
import { Link } from "../routing/Link";
import { nodeUrl, withParams } from "../routing/routes";

/** Where an alert is, as a link to that place at the alert's moment. */
export function Place({ alert: { node, labels, url, simulated }, target }: { alert: PossibleAlert; target?: string }) {
  // The alert's link names the public address, which need not be the one that this page came from.
  const params = Object.fromEntries(new URL(url, document.baseURI).searchParams);
  const href = node === null ? withParams("capacity", params) : nodeUrl(node, params);
  return (
    <>
      <Link href={href} target={target} title="As it was at that moment">
        {node ?? labels.group ?? params.selector ?? "all nodes"}
        {simulated && <SimulatedTag />}
      </Link>
      {labels.pool && <span class="muted"> · pool {labels.pool}</span>}
    </>
  );
}
