import type { Source } from "../../api/types";

export function Sources({ sources, agentVersion }: { sources: Source[]; agentVersion: string }) {
  return (
    <section class="card" aria-label="Sources">
      <h2>
        Sources <span class="muted">· agent {agentVersion || "version unknown"}</span>
      </h2>
      <ul class="sources">
        {sources.map(({ name, status, detail }) => (
          <li key={name} data-status={status}>
            <span>{name}</span>
            <span class="status">{status}</span>
            {detail && <small class="muted">{detail}</small>}
          </li>
        ))}
      </ul>
    </section>
  );
}
