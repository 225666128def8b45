import { Fragment } from "preact";

import type { PodDetail } from "../api/types";
import { CpuList } from "../node/containers/CpuList";
import { describeInterrupt, describeTask } from "../node/heatmap/noise";
import { Some } from "../ui/Some";
import { PodLink } from "./PodLink";

const SHARING = { cpu: "On its CPUs", core: "Others on its cores", l3: "Others under its L3" };

/** Each neighbour is listed once, by the closest thing that it shares. */
export function Neighbours({ pod }: { pod: PodDetail }) {
  return (
    <section class="card" aria-label="Neighbours">
      <h2>Who else is there</h2>
      <dl class="facts neighbours">
        {Object.entries(SHARING).map(([shares, label]) => (
          <Fragment key={shares}>
            <dt>{label}</dt>
            <dd data-shares={shares}>
              <Some items={pod.neighbours && pod.neighbours.filter((each) => each.shares === shares)}>
                {({ subject, cpus, exclusive }) => (
                  <>
                    <PodLink subject={subject} node={pod.node} />{" "}
                    <span class="muted">
                      {exclusive ? "exclusive, on" : "on"} <CpuList cpus={cpus} />
                    </span>
                  </>
                )}
              </Some>
            </dd>
          </Fragment>
        ))}
        <dt>Interrupts</dt>
        <dd>
          <Some items={pod.interrupts}>{(each) => `${describeInterrupt(each)}, on CPU ${each.cpu}`}</Some>
        </dd>
        <dt>Host tasks</dt>
        <dd>
          <Some items={pod.host_tasks}>{describeTask}</Some>
        </dd>
      </dl>
    </section>
  );
}
