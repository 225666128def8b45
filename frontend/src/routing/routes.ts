export type Route = { page: "fleet" } | { page: "node"; name: string } | { page: "signin" } | { page: "missing" };

/** A parameter that is empty or null is left out of the address. */
export type Params = Record<string, string | null>;

export function parseRoute(url: URL): Route {
  const path = url.pathname.slice(new URL(".", document.baseURI).pathname.length).replace(/\/$/, "");
  if (path === "") return { page: "fleet" };
  if (path === "signin") return { page: "signin" };
  const name = /^nodes\/([^/]+)$/.exec(path)?.[1];
  try {
    return name ? { page: "node", name: decodeURIComponent(name) } : { page: "missing" };
  } catch {
    return { page: "missing" };
  }
}

export function fleetUrl(params: Params = {}): string {
  return withParams(".", params);
}

export function nodeUrl(name: string, params: Params = {}): string {
  return withParams(`nodes/${encodeURIComponent(name)}`, params);
}

export function withParams(address: string, params: Params): string {
  const url = new URL(address, document.baseURI);
  for (const [name, value] of Object.entries(params)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  // Slashes and colons are legal in a query, and a pasted link reads better with them.
  return url.pathname + url.search.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

/** Another page's address, at the moment and range of the current one. */
export function keepingTime(address: string, { searchParams }: URL): string {
  return withParams(address, { at: searchParams.get("at"), range: searchParams.get("range") });
}
