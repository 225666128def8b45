import "./fit.css";

import { useMemo, useState } from "preact/hooks";

import { Answered, AsOf } from "../api/Answered";
import { listNodes } from "../api/history";
import { askFit, type FitAnswer, type Objection } from "../api/planning";
import type { NodeMap } from "../api/types";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { setParams, useLocation } from "../routing/location";
import { useTitle } from "../ui/useTitle";
import { FitForm } from "./FitForm";
import { FitResults } from "./FitResults";
import { pinnedNodes } from "./outcomes";

const REFRESH_MS = 15_000;
const MOST_MAPS = 48;

type Outcome = Objection | (FitAnswer & { maps: ReadonlyMap<string, NodeMap | null> });

export function FitScreen({ time }: PageProps) {
  useTitle("Fit");
  const params = useLocation().searchParams;
  const cpus = params.get("cpus");
  const selector = params.get("selector") ?? undefined;
  // A manifest may hold secrets, so it stays out of the address.
  const [pasted, setPasted] = useState<{ manifest: string; workload?: string }>();

  const ask = useMemo((): AskAt<Outcome> | null => {
    const question = cpus ? { cpus: Number(cpus) || 0 } : pasted;
    if (!question) return null;
    return async (at, signal) => {
      const answer = await askFit({ ...question, selector }, at, signal);
      if ("objection" in answer) return answer;
      const pinned = pinnedNodes(answer.nodes).slice(0, MOST_MAPS);
      const name = [...pinned.map((node) => node.name), ...(answer.advice?.node ? [answer.advice.node] : [])];
      const nodes = name.length > 0 ? await listNodes({ at, name }, signal) : [];
      return { ...answer, maps: new Map(nodes.map((node) => [node.name, node.map])) };
    };
  }, [cpus, pasted, selector]);
  const answer = useAnswerAt(ask, time.at, REFRESH_MS);

  function askManifest(manifest: string, workload?: string) {
    setPasted({ manifest, workload });
    setParams({ cpus: null });
  }

  return (
    <div class="stack">
      <div class="page-head">
        <h1>Fit</h1>
        <AsOf answer={answer} />
      </div>
      <div class="fit">
        <FitForm cpus={cpus} onCpus={(count) => setParams({ cpus: count })} onManifest={askManifest} />
        {ask ? (
          <Answered what="the answer" answer={answer}>
            {(outcome) =>
              "objection" in outcome ? (
                <Objected {...outcome} onPick={(workload) => pasted && askManifest(pasted.manifest, workload)} />
              ) : (
                <FitResults answer={outcome} maps={outcome.maps} />
              )
            }
          </Answered>
        ) : (
          <p class="card muted">
            The scheduler counts CPUs, and the kubelet then refuses pods for NUMA and SMT rules that the scheduler never
            saw. Give a number of CPUs or paste a manifest, to see what each node would do. Nothing is created.
          </p>
        )}
      </div>
    </div>
  );
}

function Objected({ objection, workloads, onPick }: Objection & { onPick: (workload: string) => void }) {
  if (workloads.length === 0) {
    return (
      <p class="notice warning" role="alert">
        {objection}
      </p>
    );
  }
  return (
    <section class="card" aria-label="Workloads">
      <h2>The manifest holds several workloads. Which one?</h2>
      <ul>
        {workloads.map((workload) => (
          <li key={workload}>
            <button type="button" class="text-button" onClick={() => onPick(workload)}>
              {workload}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
