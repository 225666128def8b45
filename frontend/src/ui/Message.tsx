import type { ComponentChildren } from "preact";

/** Stands in for a whole page that has nothing to show, and says what to do about it. */
export function Message({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="card message">
      <h1>{title}</h1>
      {children}
    </section>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <p class="loading" role="status">
      Loading {what}…
    </p>
  );
}
