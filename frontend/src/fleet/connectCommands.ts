import type { Session } from "../api/types";

export function connectCommands(session: Session, node?: string): { token: string; agent: string } {
  const dataDir = session.data_dir === null ? "" : ` --data-dir ${shellQuote(session.data_dir)}`;
  const name = node === undefined ? "" : ` --node ${shellQuote(node)}`;
  return {
    token: `coreatlas token create agents --role agent${dataDir} > agent.token`,
    agent: `coreatlas agent --server ${serverOf(session)}${name} --token-file agent.token`,
  };
}

/** Puts an agent on every node, with the token that `connectCommands` has saved. */
export function clusterCommands(session: Session): string {
  return [
    "kubectl create namespace coreatlas",
    "kubectl -n coreatlas create secret generic coreatlas-agent --from-file=token=agent.token",
    "helm install coreatlas deploy/chart -n coreatlas --set image.registry=REGISTRY \\",
    "  --set dashboard.enabled=false --set agent.existingSecret=coreatlas-agent \\",
    `  --set agent.server=${serverOf(session)}`,
  ].join("\n");
}

function serverOf(session: Session): string {
  return shellQuote(session.public_url ?? new URL(".", document.baseURI).href.replace(/\/$/, ""));
}

function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
