import { fireEvent, render, screen, waitFor } from "@testing-library/preact";
import { beforeEach, expect, test, vi } from "vitest";

import type { Session, User } from "../api/types";
import { mapFrame } from "../testing/builders";
import { FakeSocket } from "../testing/FakeSocket";
import { App } from "./App";

const ADMIN = { name: "admin", role: "admin", namespaces: null };
let user: User | null;
let posts: string[];
let oidc: Session["oidc"];
let problem: string | null;

function answer(url: URL, { method, body }: { method: string; body: string }): Promise<Response> {
  if (!url.pathname.endsWith("/session/")) return Promise.resolve(Response.json({}, { status: 404 }));
  if (method === "POST") {
    posts.push(body);
    if (!body.includes("good")) return Promise.resolve(Response.json({ detail: "Refused." }, { status: 403 }));
    user = ADMIN;
  }
  return Promise.resolve(Response.json({ user, version: "1", public_url: null, data_dir: null, oidc, problem }));
}

function visit(address: string) {
  history.replaceState(null, "", address);
  render(<App />);
}

async function connected(): Promise<FakeSocket> {
  const socket = await waitFor(() => FakeSocket.last);
  socket.accept();
  return socket;
}

beforeEach(() => {
  user = oidc = problem = null;
  posts = [];
  FakeSocket.install();
  vi.stubGlobal("fetch", answer);
});

test.each([
  ["a good link", null, "good"],
  ["a used link, when already signed in,", ADMIN, "used"],
])("%s leads to the fleet and leaves no secret in the address", async (_, signedIn, link) => {
  user = signedIn;
  visit(`/signin#${link}`);
  await screen.findByText("Loading the fleet…");
  expect(location.href).toBe(`${location.origin}/`);
  expect(posts).toEqual([JSON.stringify({ link })]);
});

test("a used link shows its error above the form", async () => {
  visit("/signin#used");
  expect((await screen.findByRole("alert")).textContent).toBe("Refused.");
  expect(location.hash).toBe("");
});

test("signing in with a password opens the page that was asked for", async () => {
  visit("/nodes/edge-07?cpu=1");
  fireEvent.input(await screen.findByLabelText("Password"), { target: { value: "good" } });
  fireEvent.input(screen.getByLabelText("Username"), { target: { value: "admin" } });
  fireEvent.click(screen.getByRole("button", { name: "Sign in" }));
  const socket = await connected();
  socket.deliver({ type: "node", name: "edge-07", node: null, usage: {} });
  await screen.findByText("No node is named “edge-07”");
  expect(location.search).toBe("?cpu=1");
});

test("a lost feed keeps the page while the session lasts, and asks to sign in once it has ended", async () => {
  user = ADMIN;
  visit("/");
  (await connected()).deliver(mapFrame({ snapshot: true }));
  FakeSocket.last.close();
  await screen.findByText("Not connected to the dashboard.");
  expect(screen.getByText("No node has reported yet")).toBeTruthy();
  user = null;
  fireEvent.click(screen.getByText("Try now"));
  FakeSocket.last.close();
  await screen.findByText(/Your session has ended/);
});

test.each([
  ["/nodes/edge-07?cpu=1", "/nodes/edge-07?cpu=1"],
  ["/signin?next=%2Ffindings%3Fcode%3Dcore-split", "/findings?code=core-split"],
  ["/signin", "/"],
  ["/signin?next=/signin", "/"],
  ["/signin?next=https://elsewhere.example/", "/"],
  ["/signin?next=//elsewhere.example/", "/"],
  ["/signin?next=/.//elsewhere.example/", "/"],
])("single sign-on from %s leads to %s, and says why it failed", async (address, next) => {
  oidc = { label: "Example ID" };
  problem = "None of your groups has a <b>role</b>.";
  visit(address);
  const link = await screen.findByRole("link", { name: "Sign in with Example ID" });
  expect(link.getAttribute("href")).toBe(`oidc/start?next=${encodeURIComponent(next)}`);
  expect(screen.getByRole("alert").textContent).toBe(problem);
});
