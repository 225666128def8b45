import "./tones.css";

import type { ComponentChildren } from "preact";

import { LOAD_STEPS } from "./load";

export function Legend({ children }: { children: ComponentChildren }) {
  return (
    <ul class="legend" aria-label="Legend">
      {children}
    </ul>
  );
}

export function Swatch({ tone, children }: { tone: string; children?: ComponentChildren }) {
  return (
    <span class="swatch" data-tone={tone} aria-hidden="true">
      {children}
    </span>
  );
}

export function ToneKey({ tone, label }: { tone: string; label: string }) {
  return (
    <li>
      <Swatch tone={tone} /> {label}
    </li>
  );
}

export function LoadKey() {
  return (
    <li>
      0%
      <span class="ramp">
        {Array.from({ length: LOAD_STEPS }, (_, step) => (
          <Swatch key={step} tone={`load-${step}`} />
        ))}
      </span>
      100%
    </li>
  );
}
