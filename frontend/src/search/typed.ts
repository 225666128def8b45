import { parseRequirement, wordsOf } from "../fleet/selector";
import { parseMoment } from "../time/moments";

/** What is in the search box, such as "edge-07 cpu 12 03:14". */
export interface Typed {
  /** What is left once the CPU and the time are taken out. */
  words: string;
  cpu: string | null;
  at: number | null;
}

const CPU = /(?<=^|\s)cpu ?(\d{1,4})(?=\s|$)/i;
// Not Unix seconds or a bare date, either of which may be part of a pod's name.
const TIME = /(?<=^|\s)(?:at )?(-\d+[smhd]|(?:\d{4}-\d\d-\d\d[t ])?\d\d?:\d\d\S*(?: utc)?)(?=\s|$)/i;

export function readTyped(text: string, now: number): Typed {
  const at = parseMoment(TIME.exec(text)?.[1] ?? "", now);
  const rest = (at === null ? text : text.replace(TIME, "")).replace(CPU, "");
  return { words: rest.trim().replace(/\s+/g, " "), cpu: CPU.exec(text)?.[1] ?? null, at };
}

/** Labels are matched by the fleet's map, and the API refuses punctuation alone. */
export function isForNames({ words }: Typed): boolean {
  return /[\p{L}\d]/u.test(words) && !wordsOf(words).some(parseRequirement);
}
