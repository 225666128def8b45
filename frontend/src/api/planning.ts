/** The API's answers about room: where a pod would fit, what is left, and what is held for nothing. */
import { encodeQuery, get, messagesIn, type Query, Refusal, send } from "./http";
import { listAll } from "./paging";
import type { components } from "./schema";

type Schemas = components["schemas"];
export type Advice = Schemas["Advice"];
export type ContainerFit = Schemas["ContainerFit"];
export type FitAnswer = Schemas["FitAnswer"];
export type FitQuestion = Schemas["FitQuestion"];
export type Headroom = Schemas["Headroom"];
export type NodeFit = Schemas["NodeFit"];
export type Trend = Schemas["Trend"];
export type Waste = Schemas["Waste"];
export type WastedGrant = Schemas["WastedGrant"];

/** What is wrong with a question. `workloads` are those to pick from, where a manifest holds several. */
export interface Objection {
  objection: string;
  workloads: string[];
}

export async function askFit(
  question: FitQuestion,
  at: string | undefined,
  signal: AbortSignal,
): Promise<FitAnswer | Objection> {
  try {
    return await send<FitAnswer>("POST", `fit/?${encodeQuery({ at })}`, question, signal);
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 400)) throw error;
    const { workloads = [], ...messages } = error.body as Record<string, string[] | undefined>;
    return { objection: messagesIn(messages).join(" "), workloads };
  }
}

export function listCapacity(query: Query<"listCapacity">, signal: AbortSignal): Promise<Headroom[]> {
  return listAll("capacity/", query, signal);
}

export async function listWaste(query: Query<"listWaste">, signal: AbortSignal): Promise<Waste[]> {
  return (await get<{ results: Waste[] }>(`waste/?${encodeQuery(query)}`, signal)).results;
}
