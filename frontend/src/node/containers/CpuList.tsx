import { Fragment } from "preact";

import type { CpuSet } from "../../api/types";
import { countCpus } from "../../cpus/cpuset";
import { plural } from "../../ui/format";
import { Unknown } from "../../ui/Unknown";

/** A CPU list as the kernel prints it. It wraps after commas only, since half a range reads as another CPU. */
export function CpuList({ cpus }: { cpus: CpuSet | null }) {
  if (cpus === null) return <Unknown />;
  if (cpus === "") return <span class="muted">none</span>;
  return (
    <code class="cpu-list" title={plural(countCpus(cpus), "CPU")}>
      {cpus.split(/(?<=,)/).map((range) => (
        <Fragment key={range}>
          <span>{range}</span>
          <wbr />
        </Fragment>
      ))}
    </code>
  );
}
