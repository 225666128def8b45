import type { Session } from "../api/types";

export function connectCommands(session: Session, node?: string): { token: string; agent: string } {
  const server = session.public_url ?? new URL(".", document.baseURI).href.replace(/\/$/, "");
  const dataDir = session.data_dir === null ? "" : ` --data-dir ${shellQuote(session.data_dir)}`;
  const name = node === undefined ? "" : ` --node ${shellQuote(node)}`;
  return {
    token: `coreatlas token create agents --role agent${dataDir} > agent.token`,
    agent: `coreatlas agent --server ${shellQuote(server)}${name} --token-file agent.token`,
  };
}

function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
