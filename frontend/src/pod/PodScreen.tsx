import "./pod.css";

import { useCallback, useEffect, useMemo, useState } from "preact/hooks";

import { Answered } from "../api/Answered";
import { getPod } from "../api/diagnosis";
import type { NoPod, PodDetail } from "../api/types";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { type LiveNode, reduceNode } from "../live/reduceNode";
import { revisionOf } from "../node/timeline/useHistory";
import { useNodeAt } from "../past/nodeAt";
import { useLocation } from "../routing/location";
import { useTitle } from "../ui/useTitle";
import { Absent } from "./Absent";
import { PodPage } from "./PodPage";

const REFRESH_MS = 10_000;

/** The verdict is asked for again whenever the feed says that its node has changed. */
export function PodScreen({ feed, time: { at }, params: { namespace, name } }: PageProps<"namespace" | "name">) {
  useTitle(`${namespace}/${name}`);
  const asked = useLocation().searchParams.get("node") ?? undefined;
  const [live, setLive] = useState<LiveNode>();
  const ask = useCallback<AskAt<PodDetail | NoPod>>(
    async (at, signal) => {
      const there = await getPod(namespace, name, { at, node: asked }, signal);
      // The node in a link is a hint: at another moment the pod may be on another.
      return asked && "code" in there ? getPod(namespace, name, { at }, signal) : there;
    },
    [namespace, name, asked],
  );
  const revision = useMemo(() => revisionOf(live?.node ?? undefined), [live?.node]);
  const answer = useAnswerAt(ask, at, REFRESH_MS, revision);
  const found = answer.value?.data;
  const node = found && !("code" in found) ? found.node : null;

  useEffect(() => {
    if (node === null) return;
    return feed.follow({ subscribe: "node", name: node }, (frame) => setLive((old) => reduceNode(node, old, frame)));
  }, [feed, node]);
  const past = useNodeAt(node ?? "", node === null ? null : at).value;
  const picture = at === null ? live : past && "node" in past ? past : undefined;

  return (
    <Answered what={`${namespace}/${name}`} answer={answer}>
      {(pod) =>
        "code" in pod ? (
          <Absent namespace={namespace} name={name} absence={pod} />
        ) : (
          <PodPage pod={pod} node={picture?.node?.name === pod.node ? picture.node : undefined} load={picture?.load} />
        )
      }
    </Answered>
  );
}
