/** The API's lists, which come in pages. */
import { encodeQuery, get } from "./http";

interface Page<T> {
  next: string | null;
  results: T[];
}

/** A list that is not `complete` lacks its later pages. */
export interface Listing<T> {
  items: T[];
  complete: boolean;
}

const PAGE_SIZE = 1000;

export async function listPages<T>(
  path: string,
  query: object,
  signal: AbortSignal,
  mostPages: number,
): Promise<Listing<T>> {
  const items: T[] = [];
  let search: string | null = `?${encodeQuery({ limit: PAGE_SIZE, ...query })}`;
  for (let pages = 0; search !== null && pages < mostPages; pages++) {
    const page: Page<T> = await get(path + search, signal);
    items.push(...page.results);
    // The link may name the dashboard's public address, which need not be the one that this page came from.
    search = page.next && new URL(page.next, document.baseURI).search;
  }
  return { items, complete: search === null };
}

export async function listAll<T>(path: string, query: object, signal: AbortSignal): Promise<T[]> {
  return (await listPages<T>(path, query, signal, Infinity)).items;
}
