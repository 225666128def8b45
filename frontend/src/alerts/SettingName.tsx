import type { Receiver, Rule } from "../api/alerting";

/** Stands in for the buttons of a rule or a receiver that the YAML file defines. */
export const FROM_FILE = <small title="COREATLAS_ALERTS_FILE">Change it in the alerts file</small>;

export function SettingName({ setting: { name, enabled, read_only } }: { setting: Rule | Receiver }) {
  return (
    <>
      {name} {read_only && <span class="badge">from file</span>} {!enabled && <span class="badge">off</span>}
    </>
  );
}
