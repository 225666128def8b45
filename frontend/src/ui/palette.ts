import { useEffect, useState } from "preact/hooks";

/** The number of `--owner-N` colours in the theme. */
export const OWNER_COLOURS = 8;

/** Looks up one of the theme's colours, since a canvas cannot use CSS variables. */
export type Palette = (name: string) => string;

function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  const colours = new Map<string, string>();
  return (name) => {
    const colour = colours.get(name) ?? style.getPropertyValue(`--${name}`);
    colours.set(name, colour);
    return colour;
  };
}

/** A new palette whenever the theme changes, which makes the maps draw again. */
export function usePalette(): Palette {
  const [palette, setPalette] = useState<Palette>(readPalette);
  useEffect(() => {
    const observer = new MutationObserver(() => setPalette(readPalette));
    observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    return () => observer.disconnect();
  }, []);
  return palette;
}
