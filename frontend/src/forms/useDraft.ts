import { useState } from "preact/hooks";

/** Ties a control to one field of a draft. `name` is also the field's name in the API's errors. */
export interface Bound<Value> {
  name: string;
  value: Value;
  onChange: (value: Value) => void;
}

export type Bind<Draft> = <Name extends keyof Draft & string>(name: Name) => Bound<Draft[Name]>;

export function useDraft<Draft extends object>(initial: Draft): [Draft, Bind<Draft>] {
  const [draft, setDraft] = useState(initial);
  return [
    draft,
    (name) => ({ name, value: draft[name], onChange: (value) => setDraft((old) => ({ ...old, [name]: value })) }),
  ];
}

/** The names in a field that takes several, however they were separated. */
export function splitNames(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}
