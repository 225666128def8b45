/** What the search box offers, in the order in which it lists it. */
import type { ComponentChildren } from "preact";

import type { Found } from "../api/search";
import { MarkIcon } from "../findings/MarkIcon";
import { findingsUrl, fleetUrl, nodeUrl, podUrl } from "../routing/routes";
import type { Rights } from "../session/rights";
import { Moment } from "../time/Moment";
import { rfc3339 } from "../time/moments";
import { plural } from "../ui/format";
import type { Typed } from "./typed";

export interface Option {
  href: string;
  name: string;
  detail?: ComponentChildren;
  simulated?: boolean;
}

export interface Group {
  title: string;
  options: Option[];
  hasMore?: boolean;
}

type Kind = Found["more"][number];

const TITLES: Record<Kind, string> = {
  nodes: "Nodes",
  namespaces: "Namespaces",
  pods: "Pods",
  findings: "Findings",
  ended_pods: "Pods that have ended",
};
const RANKS = { exact: 0, start: 1, part: 2 };

const QUESTIONS: (Option & { detail: string; needs?: keyof Rights })[] = [
  { href: "capacity", name: "Which nodes are out of CPUs?", detail: "Capacity" },
  { href: "fit", name: "Where would a manifest fit?", detail: "Fit" },
  { href: "alerts", name: "What changed before an alert?", detail: "Alerts", needs: "seeAll" },
  { href: "findings", name: "What is wrong now?", detail: "Findings" },
];

export function groupsFor(typed: Typed, found: Found | undefined, rights: Rights): Group[] {
  const words = typed.words.toLowerCase().split(" ");
  const questions = QUESTIONS.filter(
    ({ name, detail, needs }) =>
      (!needs || rights[needs]) && words.every((word) => ` ${name} ${detail}`.toLowerCase().includes(` ${word}`)),
  );
  return [
    ...(found ? results(found, typed) : []),
    { title: "Questions", options: questions },
    { title: "Look further", options: typed.words ? further(typed, found) : [] },
  ].filter(({ options }) => options.length > 0);
}

/** The kind with the closest match comes first, but a pod that has ended only by its whole name. */
function results(found: Found, typed: Typed): Group[] {
  function rank(kind: Kind): number {
    const match = found[kind][0]?.match ?? "part";
    return RANKS[kind === "ended_pods" && match !== "exact" ? "part" : match];
  }
  const options = optionsOf(found, typed);
  return (Object.keys(TITLES) as Kind[])
    .sort((a, b) => rank(a) - rank(b))
    .map((kind) => ({ title: TITLES[kind], options: options[kind], hasMore: found.more.includes(kind) }));
}

function optionsOf(found: Found, typed: Typed): Record<Kind, Option[]> {
  const [at, cpu] = [atOf(typed), typed.cpu];
  return {
    nodes: found.nodes.map(({ name, simulated, deleted, in_gap }) => ({
      href: nodeUrl(name, { cpu, at }),
      name,
      simulated,
      detail: deleted ? "removed from the cluster" : in_gap && "silent",
    })),
    namespaces: found.namespaces.map(({ name }) => ({
      href: fleetUrl({ q: `${name}/`, at }),
      name,
      detail: "its pods on the fleet’s map",
    })),
    pods: found.pods.map(({ namespace, name, node, simulated, in_gap, owned }) => ({
      href: podUrl(namespace, name, { node, at }),
      name: `${namespace}/${name}`,
      simulated,
      detail: `${owned ? `holds ${owned} ` : ""}on ${node}${in_gap ? ", which is silent" : ""}`,
    })),
    findings: found.findings.map(({ code, nodes, severity }) => ({
      href: findingsUrl({ code, at }),
      name: code,
      detail: severity ? (
        <>
          <MarkIcon mark={severity} /> open on {plural(nodes, "node")}
        </>
      ) : (
        "no alarm"
      ),
    })),
    ended_pods: found.ended_pods.map(({ namespace, name, node, simulated, last_observed_at }) => ({
      href: podUrl(namespace, name, { node, at: at ?? last_observed_at }),
      name: `${namespace}/${name}`,
      simulated,
      detail: (
        <>
          on {node} until <Moment at={Date.parse(last_observed_at)} />
        </>
      ),
    })),
  };
}

/** The search knows no pod that never had a container, but the pod's page can say what to do about one. */
function further(typed: Typed, found: Found | undefined): Option[] {
  const at = atOf(typed);
  const onMap = { href: fleetUrl({ q: typed.words, at }), name: "Show on the fleet’s map", detail: "dims the rest" };
  const [, namespace, name] = /^([a-z\d-]+)\/([a-z\d][a-z\d.-]*)$/.exec(typed.words) ?? [];
  if (!namespace || !name || !found || countOf(found) > 0) return [onMap];
  return [{ href: podUrl(namespace, name, { at }), name: typed.words, detail: "a pod that has not started?" }, onMap];
}

export function countOf(found: Found): number {
  return (Object.keys(TITLES) as Kind[]).reduce((sum, kind) => sum + found[kind].length, 0);
}

function atOf({ at }: Typed): string | null {
  return at === null ? null : rfc3339(at);
}
