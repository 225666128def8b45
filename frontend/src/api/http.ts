import type { operations } from "./schema";

/** The parameters that an operation takes. */
export type Query<Name extends keyof operations> = NonNullable<operations[Name]["parameters"]["query"]>;

const CSRF_COOKIE = "coreatlas_csrftoken";
const TIMEOUT_MS = 15_000;

/** An answer that is not a success. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly body: object,
  ) {
    super(describeRefusal(body) || `The dashboard answered with HTTP ${status}.`);
  }
}

export async function get<T>(path: string, signal: AbortSignal): Promise<T> {
  return (await (await request("GET", path, undefined, signal)).json()) as T;
}

/** A 404 with a `code` is an answer too: it says why there is nothing. */
export async function getOrAbsence<T>(path: string, signal: AbortSignal): Promise<T> {
  try {
    return await get<T>(path, signal);
  } catch (error) {
    if (error instanceof Refusal && error.status === 404 && "code" in error.body) return error.body as T;
    throw error;
  }
}

export async function send<T>(
  method: "POST" | "PUT" | "PATCH",
  path: string,
  body: object,
  signal?: AbortSignal,
): Promise<T> {
  return (await (await request(method, path, body, signal)).json()) as T;
}

/** Sends a request to the API, or throws an error whose message is fit to show. */
export async function request(
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE",
  path: string,
  body?: object,
  signal?: AbortSignal,
): Promise<Response> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(new URL(`api/v1/${path}`, document.baseURI), {
    method,
    headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  }).catch(() => {
    throw new Error("The dashboard does not answer.");
  });
  if (response.ok) return response;
  const refusal: unknown = await response.json().catch(() => null);
  throw new Refusal(response.status, typeof refusal === "object" && refusal !== null ? refusal : {});
}

export function encodeQuery(query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** Reads `{"detail": message}` and `{field: [messages]}`. */
export function describeRefusal(body: unknown): string {
  if (typeof body !== "object" || body === null) return "";
  if ("code" in body && "detail" in body) return String(body.detail); // The rest is for programs.
  return Object.entries(body)
    .map(([field, messages]) => {
      const text = messagesIn(messages).join(" ");
      return field === "detail" || field === "non_field_errors" ? text : `${field}: ${text}`;
    })
    .join(" ");
}

/** The errors of a list or an object are nested under their places. */
export function messagesIn(errors: unknown): string[] {
  if (typeof errors === "string") return [errors];
  return typeof errors === "object" && errors !== null ? [...new Set(Object.values(errors).flatMap(messagesIn))] : [];
}

// Read for every request, because signing in replaces the token.
function csrfToken(): string {
  const cookie = document.cookie.split("; ").find((entry) => entry.startsWith(`${CSRF_COOKIE}=`));
  return cookie?.slice(CSRF_COOKIE.length + 1) ?? "";
}
