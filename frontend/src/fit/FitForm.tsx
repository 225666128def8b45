import { useState } from "preact/hooks";

import { ParamField } from "../ui/ParamField";

interface Props {
  cpus: string | null;
  onCpus: (cpus: string) => void;
  onManifest: (manifest: string) => void;
}

export function FitForm({ cpus, onCpus, onManifest }: Props) {
  const [count, setCount] = useState(cpus ?? "");
  const [manifest, setManifest] = useState("");
  const submitting = (action: () => void) => (event: Event) => {
    event.preventDefault();
    action();
  };
  return (
    <section class="card fit-form" aria-label="The pod">
      <form onSubmit={submitting(() => onCpus(count))}>
        <label for="fit-cpus">Exclusive CPUs</label>
        <input
          id="fit-cpus"
          type="number"
          min={1}
          required
          value={count}
          onInput={(event) => setCount(event.currentTarget.value)}
        />
        <button type="submit" class="button primary">
          Fit CPUs
        </button>
      </form>
      <form onSubmit={submitting(() => onManifest(manifest))}>
        <label for="fit-manifest">Or a manifest</label>
        <textarea
          id="fit-manifest"
          rows={14}
          required
          spellcheck={false}
          placeholder="Paste a Pod, Deployment, StatefulSet, DaemonSet, Job or CronJob, as YAML or JSON"
          value={manifest}
          onInput={({ currentTarget: { value }, inputType }) => {
            setManifest(value);
            if (inputType === "insertFromPaste") onManifest(value);
          }}
        />
        <button type="submit" class="button primary">
          Fit manifest
        </button>
      </form>
      <ParamField name="selector" label="Labels" placeholder="such as pool=ran" />
    </section>
  );
}
