import type { ComponentChildren } from "preact";

import { Section } from "../app/Section";

export const REFRESH_MS = 30_000;

const TABS = { "admin/users": "Users", "admin/tokens": "Tokens", "admin/audit": "Audit log" };

export function AdminSection({ aside, children }: { aside?: ComponentChildren; children: ComponentChildren }) {
  return (
    <Section title="Access" tabs={TABS} aside={aside}>
      {children}
    </Section>
  );
}
