import type { ComponentChildren } from "preact";

import { Link } from "../routing/Link";
import { podUrl } from "../routing/routes";

/** The namespace and pod of a container's subject. Null for `namespace/Kind/name`, and for one of fewer parts. */
export function podOf(subject: string): [string, string] | null {
  const [, namespace, pod] = /^([^/]+)\/([^/A-Z][^/]*)\/[^/]*$/.exec(subject) ?? [];
  return namespace && pod ? [namespace, pod] : null;
}

interface Props {
  subject: string;
  node?: string;
  children?: ComponentChildren;
}

/** A container's name as a link to the verdict on its pod, or as text if the pod has no known name. */
export function PodLink({ subject, node, children = subject }: Props) {
  const pod = podOf(subject);
  if (!pod) return <>{children}</>;
  return (
    <Link
      class="pod-link"
      href={podUrl(...pod, { node: node ?? null })}
      title={`Is ${pod.join("/")} pinned and alone?`}
    >
      {children}
    </Link>
  );
}
