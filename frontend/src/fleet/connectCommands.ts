import type { Session } from "../api/types";

export function connectCommands(session: Session): { token: string; agent: string } {
  const server = session.public_url ?? new URL(".", document.baseURI).href.replace(/\/$/, "");
  const dataDir = session.data_dir === null ? "" : ` --data-dir ${shellQuote(session.data_dir)}`;
  return {
    token: `coreatlas token create agents --role agent${dataDir} > agent.token`,
    agent: `coreatlas agent --server ${shellQuote(server)} --token-file agent.token`,
  };
}

function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
