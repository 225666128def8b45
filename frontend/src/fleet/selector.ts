/** The requirements of a label selector, as they are typed among the words of a search. */

export interface Requirement {
  key: string;
  /** Null for any value. */
  values: string[] | null;
  isNegated: boolean;
}

// The closing bracket may be yet to come, so that the map follows the typing.
const SET = /([^\s,]+)\s+(in|notin)\s*\(([^)]*)\)?/;
const WORD = new RegExp(`${SET.source}|[^\\s,]+`, "g");

/** Commas part words too, so that a label selector can be pasted. `key in (a, b)` is one word. */
export function wordsOf(query: string): string[] {
  return [...new Set(query.toLowerCase().match(WORD))];
}

/** Null if the word is not about labels. */
export function parseRequirement(word: string): Requirement | null {
  const [, key, operator = "", listed = ""] = SET.exec(word) ?? /^(.*?)(!=|==?)(.*)$/.exec(word) ?? [];
  if (key === undefined) return /^!./.test(word) ? { key: word.slice(1), values: null, isNegated: true } : null;
  const values = listed.match(/[^\s,]+/g);
  return { key, values, isNegated: ["!=", "notin"].includes(operator) };
}

/** It takes the whole value, so that rack=1 is not rack=12. The key's prefix may be left out. */
export function meets(labels: Record<string, string>, { key, values, isNegated }: Requirement): boolean {
  const isWanted = ([name, value]: [string, string]) =>
    (!values || values.includes(value.toLowerCase())) && `/${name.toLowerCase()}`.endsWith(`/${key}`);
  return Object.entries(labels).some(isWanted) !== isNegated;
}
