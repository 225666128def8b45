/** A parameter that is empty or null is left out of the address. */
export type Params = Record<string, string | null>;

/** What stands in an address for the `:name` parts of a page's path, or null if it is another page's. */
export function matchPath(path: string, url: URL): Record<string, string> | null {
  const given = url.pathname.slice(new URL(".", document.baseURI).pathname.length).replace(/\/$/, "");
  const match = new RegExp(`^${path.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`).exec(given);
  if (!match) return null;
  try {
    return Object.fromEntries(Object.entries(match.groups ?? {}).map(([key, text]) => [key, decodeURIComponent(text)]));
  } catch {
    return null;
  }
}

export function fleetUrl(params: Params = {}): string {
  return withParams(".", params);
}

export function nodeUrl(name: string, params: Params = {}): string {
  return withParams(`nodes/${encodeURIComponent(name)}`, params);
}

export function podUrl(namespace: string, name: string, params: Params = {}): string {
  return withParams(`pods/${encodeURIComponent(namespace)}/${encodeURIComponent(name)}`, params);
}

export function findingsUrl(params: Params = {}): string {
  return withParams("findings", params);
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

/** Another page's address, at the moment and range of the current one, unless it names a moment of its own. */
export function keepingTime(address: string, { searchParams }: URL): string {
  const at = new URL(address, document.baseURI).searchParams.get("at") ?? searchParams.get("at");
  return withParams(address, { at, range: searchParams.get("range") });
}
