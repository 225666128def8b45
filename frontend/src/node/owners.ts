import { useMemo, useRef } from "preact/hooks";

import type { Container, TrackedNode } from "../api/types";
import { OWNER_COLOURS } from "../ui/palette";

/** The first tones are given out first, because they are the easiest to tell apart. */
const CALM_COLOURS = 4;

/** What a viewer who is limited to namespaces is told in place of everybody else's containers. */
export const OTHER_TENANTS = "other tenants";
/** Theirs is a grey tone, with no letter. */
const TAKEN_SLOT = -1;

/** Each holder's slot, by subject. A slot gives a colour and a letter; colours repeat on a busy node, letters do not. */
export type Owners = ReadonlyMap<string, number>;

/** Holders keep the slots that they had. A new one starts from a hash of its name, so that viewers mostly agree. */
export function assignOwners(subjects: string[], before: Owners = new Map()): Owners {
  const wanted = new Set(subjects);
  const owners = new Map([...before].filter(([subject]) => wanted.has(subject)));
  if (wanted.has(OTHER_TENANTS)) owners.set(OTHER_TENANTS, TAKEN_SLOT);
  const taken = new Set(owners.values());
  for (const subject of [...wanted].sort()) {
    if (owners.has(subject)) continue;
    const start = hash(subject);
    let slot = start % CALM_COLOURS;
    for (let step = 1; taken.has(slot); step++) slot = step < CALM_COLOURS ? (start + step) % CALM_COLOURS : step;
    owners.set(subject, slot);
    taken.add(slot);
  }
  return owners;
}

/** One set of slots for the maps and the timeline. The earlier groups of subjects get the first colours. */
export function useOwners(groups: string[][]): Owners {
  const last = useRef<Owners>(new Map());
  return useMemo(() => {
    const wanted = new Set(groups.flat());
    let owners: Owners = new Map([...last.current].filter(([subject]) => wanted.has(subject)));
    for (const group of groups) owners = assignOwners([...owners.keys(), ...group], owners);
    return (last.current = owners);
  }, [groups]);
}

export function isHolder({ exclusive, owned }: Container): boolean {
  return Boolean(exclusive || owned);
}

export function holdersOf(node: TrackedNode | undefined): string[] {
  return node?.containers.filter(isHolder).map((container) => container.subject) ?? [];
}

export function ownerTone(slot: number): string {
  return slot === TAKEN_SLOT ? "taken" : `owner-${slot % OWNER_COLOURS}`;
}

/** A to Z, then AA. */
export function ownerLetter(slot: number): string {
  if (slot === TAKEN_SLOT) return "";
  return (slot < 26 ? "" : ownerLetter(Math.floor(slot / 26) - 1)) + String.fromCharCode(65 + (slot % 26));
}

function hash(text: string): number {
  let value = 0;
  for (let index = 0; index < text.length; index++) value = (Math.imul(value, 31) + text.charCodeAt(index)) >>> 0;
  return value;
}
