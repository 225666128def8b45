import type { CpuSet, NodeSummary, PodMatches } from "../api/types";
import { formatCpus, parseCpus, unionOf } from "../cpus/cpuset";
import { markedCpus } from "../findings/findings";
import type { Fleet, FleetNode } from "./fleet";
import { meets, parseRequirement } from "./selector";

export interface Match {
  /** The pod that made the node match, if it took one. */
  pod: string | null;
  /** The CPUs of the pods or findings that were searched for. Empty if the node matches as a whole. */
  cpus: CpuSet;
}

export type Matches = ReadonlyMap<string, Match>;

// The feed's limits.
const MOST_WORDS = 8;
const LONGEST_WORD = 317; // A namespace, a slash and a pod's name.
const WHOLE_NODE: Match = { pod: null, cpus: "" };

/** Those that could be in a pod's name. */
export function podWords(words: string[]): string[] {
  return words.filter((word) => /^[a-z0-9./-]+$/.test(word) && word.length <= LONGEST_WORD).slice(0, MOST_WORDS);
}

/**
 * Every word must be found in the node's name, a finding's code, a manager's name, a label or a "namespace/pod".
 * Null while the dashboard has not answered for the pods.
 */
export function searchFleet(
  { nodes, details, found }: Pick<Fleet, "nodes" | "details" | "found">,
  words: string[],
): Matches | null {
  const asked = podWords(words);
  if (found && asked.length && !(found.isComplete && found.words.join(" ") === asked.join(" "))) return null;
  const tests = words.map((word) => [word, describer(word)] as const);
  const matches = new Map<string, Match>();
  for (const node of nodes.values()) {
    const rest = tests.filter(([, describes]) => !describes(node)).map(([word]) => word);
    const match = rest.length
      ? matchPods(rest, found ? found.pods.get(node.name) : findPods(details.get(node.name), asked))
      : matchFindings(node, words);
    if (match) matches.set(node.name, match);
  }
  return matches;
}

function matchFindings({ findings }: FleetNode, words: string[]): Match {
  const named = findings.filter(({ code }) => words.includes(code));
  return named.length ? { pod: null, cpus: formatCpus(unionOf(named.map(markedCpus))) } : WHOLE_NODE;
}

function matchPods(words: string[], pods: PodMatches = {}): Match | null {
  const found = words.flatMap((word) => (Object.hasOwn(pods, word) && pods[word]) || []);
  if (found.length < words.length) return null;
  const best = found.find(({ pod }) => words.every((word) => pod.includes(word)));
  return best ? { pod: best.pod, cpus: found.map(({ cpus }) => cpus).reduce(commonCpus) } : WHOLE_NODE;
}

function commonCpus(a: CpuSet, b: CpuSet): CpuSet {
  const members = unionOf([b]);
  return formatCpus(parseCpus(a).filter((cpu) => members.has(cpu)));
}

/** For the past. It answers as the feed does for the present. */
function findPods(node: NodeSummary | undefined, words: string[]): PodMatches {
  const score = (pod: string) => words.filter((word) => pod.includes(word)).length;
  return Object.fromEntries(
    words.flatMap((word) => {
      const pods = node?.pods.filter((pod) => pod.includes(word)) ?? [];
      const [pod] = pods.toSorted((a, b) => score(b) - score(a));
      return pod ? [[word, { pod, cpus: formatCpus(unionOf(pods.map((one) => node?.holders[one] ?? null))) }]] : [];
    }),
  );
}

function describer(word: string): (node: FleetNode) => boolean {
  const requirement = parseRequirement(word);
  if (requirement) return ({ labels }) => labels !== null && meets(labels, requirement);
  return ({ name, findings, managers }) =>
    name.toLowerCase().includes(word) ||
    findings.some(({ code }) => code.includes(word)) ||
    managers.some((manager) => manager.includes(word));
}
