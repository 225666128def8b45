/** What belongs to the reader and not to the view, so it is kept in the browser and stays out of links. */
import { useSyncExternalStore } from "preact/compat";

export interface Preference<Choice> {
  choices: readonly Choice[];
  get: () => Choice;
  set: (choice: Choice) => void;
}

/** `public/theme.js` applies it. */
export const theme = preference("coreatlas.theme", ["system", "light", "dark"]);
export const zone = preference("coreatlas.zone", ["local", "UTC"]);

/** Draws the component again when the choice changes, in this tab or another. */
export function usePreference<Choice>({ get }: Preference<Choice>): Choice {
  return useSyncExternalStore(subscribe, get);
}

function subscribe(listener: () => void): () => void {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}

/** The first choice is the default. Where a browser refuses storage, a choice lasts as long as the page. */
function preference<const Choice extends string>(key: string, choices: [Choice, ...Choice[]]): Preference<Choice> {
  let stored = unlessRefused(() => localStorage.getItem(key));
  addEventListener("storage", (event) => {
    if (event.key === key) stored = event.newValue;
  });
  return {
    choices,
    get: () => choices.find((choice) => choice === stored) ?? choices[0],
    set(newValue) {
      unlessRefused(() => localStorage.setItem(key, newValue));
      // The browser tells only the other tabs.
      dispatchEvent(new StorageEvent("storage", { key, newValue }));
    },
  };
}

function unlessRefused<T>(access: () => T): T | null {
  try {
    return access();
  } catch {
    return null;
  }
}
