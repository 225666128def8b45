import { encodeQuery, get, type Query } from "./http";
import type { components } from "./schema";

export type Found = components["schemas"]["Found"];

export function search(query: Query<"search">, signal: AbortSignal): Promise<Found> {
  return get(`search/?${encodeQuery(query)}`, signal);
}
