import { Link } from "../routing/Link";
import { nodeUrl, type Params } from "../routing/routes";
import { Some } from "../ui/Some";
import { SimulatedTag } from "./SimulatedTag";

interface Named {
  node: string;
  simulated: boolean;
}

export function NodeLink({ node, simulated, params }: Named & { params?: Params }) {
  return (
    <Link href={nodeUrl(node, params)}>
      {node}
      {simulated && <SimulatedTag />}
    </Link>
  );
}

export function NodeLinks({ nodes, most }: { nodes: readonly Named[]; most?: number }) {
  return (
    <Some items={nodes} most={most} class="node-links">
      {({ node, simulated }) => <NodeLink node={node} simulated={simulated} />}
    </Some>
  );
}
