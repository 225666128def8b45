import type { PossibleAlert } from "../api/alerting";
import { SimulatedTag } from "../fleet/SimulatedTag";
import { Link } from "../routing/Link";
import { nodeUrl, withParams } from "../routing/routes";

/** Where an alert is, as a link to that place at the alert's moment. */
export function Place({ alert, target }: { alert: PossibleAlert; target?: string }) {
  const { node, labels, simulated } = alert;
  const params = paramsOf(alert);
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

/** Only these of the alert's link: it names the public address, which need not be the one that this page came from. */
export function paramsOf({ url }: PossibleAlert): Record<string, string> {
  return Object.fromEntries(new URL(url, document.baseURI).searchParams);
}
