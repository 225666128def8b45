import { ChoiceField, TextField } from "../forms/fields";
import { type Bound, splitNames } from "../forms/useDraft";

const ROLE_HINTS: Record<string, string> = {
  agent: "Streams a node’s reports, and reads nothing.",
  viewer: "Reads, and changes nothing.",
  operator: "Also accepts findings, and manages rules, silences and acknowledgements.",
  admin: "Also manages receivers, users and tokens.",
};

interface Props {
  roles: string[];
  role: Bound<string>;
  namespaces: Bound<string>;
}

export function RightsFields({ roles, role, namespaces }: Props) {
  const choices = Object.fromEntries(roles.map((name) => [name, name]));
  return (
    <>
      <ChoiceField {...role} label="Role" choices={choices} hint={ROLE_HINTS[role.value]} />
      {role.value === "viewer" && (
        <TextField
          {...namespaces}
          label="Namespaces"
          placeholder="all"
          hint="With commas between them. Other tenants’ CPUs then show only as taken."
        />
      )}
    </>
  );
}

/** What `RightsFields` holds, as the API takes it. */
export function rightsFrom({ role, namespaces }: { role: string; namespaces: string }) {
  return { role, namespaces: role === "viewer" && namespaces.trim() ? splitNames(namespaces) : null };
}

export function describeNamespaces({ role, namespaces }: { role: string; namespaces: string[] | null }) {
  return namespaces?.join(", ") ?? (role !== "agent" && <span class="muted">all</span>);
}
