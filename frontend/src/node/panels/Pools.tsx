import "./pools.css";

import type { Pool } from "../../api/types";
import { Swatch } from "../../cpus/Legend";
import { groupBy } from "../../ui/groupBy";
import { CpuList } from "../containers/CpuList";
import { describePoolSize } from "../describe";
import { type Focus, poolId } from "../focus";
import { focusHandlers, isSame, type Point } from "../useFocus";

interface Props {
  pools: Pool[];
  selected: Focus | null;
  point: Point;
}

export function Pools({ pools, selected, point }: Props) {
  if (pools.length === 0) return null;
  return (
    <section class="card pools" aria-label="Pools">
      <h2>Pools</h2>
      {groupBy(pools, (pool) => pool.manager).map(([manager, own]) => (
        <div key={manager} role="group" aria-label={manager}>
          <h3>{manager}</h3>
          <ul>
            {own.map((pool) => (
              <PoolItem key={pool.name} pool={pool} selected={isSame(selected, "pool", poolId(pool))} point={point} />
            ))}
          </ul>
        </div>
      ))}
    </section>
  );
}

function PoolItem({ pool, selected, point }: { pool: Pool; selected: boolean; point: Point }) {
  const id = poolId(pool);
  return (
    <li data-pool={id} {...focusHandlers({ kind: "pool", id }, selected, point)}>
      <Swatch tone={pool.role} />
      <button type="button" aria-pressed={selected}>
        {pool.name} {pool.name !== pool.role && <span class="muted">· {pool.role}</span>}
      </button>
      <CpuList cpus={pool.cpus} />
      {pool.capacity && <small class="muted">{describePoolSize(pool.capacity, pool.cpus)}</small>}
    </li>
  );
}
