import type { Source } from "../../api/types";

/** `agentVersion` is null for a node without an agent. */
export function Sources({ sources, agentVersion }: { sources: Source[]; agentVersion: string | null }) {
  return (
    <section class="card" aria-label="Sources">
      <h2>
        Sources{" "}
        <span class="muted">· {agentVersion === null ? "no agent" : `agent ${agentVersion || "version unknown"}`}</span>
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
