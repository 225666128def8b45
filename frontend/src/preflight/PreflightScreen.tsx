import "./preflight.css";

import type { ComponentChildren } from "preact";
import { useCallback } from "preact/hooks";

import { Answered, AsOf } from "../api/Answered";
import { listPreflight } from "../api/diagnosis";
import type { Preflight } from "../api/types";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { CodeLink } from "../findings/CodeLink";
import { MarkIcon } from "../findings/MarkIcon";
import { Prose } from "../findings/Prose";
import { NodeLink } from "../fleet/NodeLinks";
import { UncheckedList } from "../incidents/UncheckedList";
import { useLocation } from "../routing/location";
import { formatNumber, plural } from "../ui/format";
import { ParamField } from "../ui/ParamField";
import { Some } from "../ui/Some";
import { useTitle } from "../ui/useTitle";
import { Moves } from "./Moves";

const REFRESH_MS = 10_000;

export function PreflightScreen({ time }: PageProps) {
  useTitle("Preflight");
  const selector = useLocation().searchParams.get("selector") ?? undefined;
  const ask = useCallback<AskAt<Preflight[]>>((at, signal) => listPreflight({ at, selector }, signal), [selector]);
  const answer = useAnswerAt(ask, time.at, REFRESH_MS);
  return (
    <div class="stack">
      <div class="page-head">
        <h1>Preflight</h1>
        <AsOf answer={answer} />
      </div>
      <div class="filters">
        <p class="muted">What would break in an upgrade, though it runs well now. Accepted findings count too.</p>
        <ParamField name="selector" label="Labels" placeholder="such as pool=ran" />
      </div>
      <Answered what="the preflight" answer={answer}>
        {(nodes) => (nodes.length ? <Checks nodes={nodes} /> : <p class="card">There is no node to check.</p>)}
      </Answered>
    </div>
  );
}

function Checks({ nodes }: { nodes: Preflight[] }) {
  const gaps = nodes.flatMap(({ node, simulated, unchecked }) =>
    unchecked.map(({ code, reason, subjects }) => ({ node, simulated, reason, codes: [code], subjects })),
  );
  return (
    <div class="page">
      <div class="stack">
        <Check kind="restart" title="A kubelet restart" harm="would not get their kubelet back" nodes={nodes}>
          {({ node, refusals }) =>
            refusals.map(({ key, message, remedy, subjects }) => (
              <p key={key}>
                <Prose text={message} subjects={subjects} node={node} /> <span class="muted">{remedy}</span>
              </p>
            ))
          }
        </Check>
        <Check kind="reload" title="A systemctl daemon-reload" harm="would have containers moved" nodes={nodes}>
          {({ node, moves }) => <Moves node={node} moves={moves} />}
        </Check>
      </div>
      <aside>
        <UncheckedList gaps={gaps} />
      </aside>
    </div>
  );
}

interface CheckProps {
  kind: "restart" | "reload";
  title: string;
  harm: string;
  nodes: Preflight[];
  children: (node: Preflight) => ComponentChildren;
}

function Check({ kind, title, harm, nodes, children }: CheckProps) {
  const unsafe = nodes.filter((node) => node[kind] === "unsafe");
  const unknown = nodes.filter((node) => node[kind] === "unknown").length;
  const safe = nodes.length - unsafe.length - unknown;
  return (
    <section class="card preflight-check" aria-label={title}>
      <h2>
        {title}{" "}
        <span class="muted">
          · <CodeLink code={`${kind}-unsafe`} />
        </span>
      </h2>
      <p class="outcomes">
        {unsafe.length > 0 && (
          <span>
            <MarkIcon mark="warning" /> <b>{formatNumber(unsafe.length)}</b> of {plural(nodes.length, "node")} {harm}
          </span>
        )}
        <span class={safe === nodes.length ? "all-clear" : undefined}>
          <b>{formatNumber(safe)}</b> safe
        </span>
        {unknown > 0 && (
          <span>
            <b>{formatNumber(unknown)}</b> could not be checked
          </span>
        )}
      </p>
      {unsafe.length > 0 && (
        <Some items={unsafe} most={20} class="on-nodes">
          {(node) => (
            <>
              <NodeLink node={node.node} simulated={node.simulated} />
              <div>{children(node)}</div>
            </>
          )}
        </Some>
      )}
    </section>
  );
}
