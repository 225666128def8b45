import { Command } from "./Command";

export interface Secret {
  name: string;
  secret: string;
}

/** Secrets that the API has given once. Each stays until it is dismissed or the page is left. */
export function NewSecrets({ secrets, onChange }: { secrets: Secret[]; onChange: (left: Secret[]) => void }) {
  return (
    <>
      {secrets.map((one) => (
        <section key={one.secret} class="notice stack" aria-label="New secret">
          <Command label={`The secret of ${one.name}. Copy it now: it is never shown again.`} text={one.secret} />
          <p>
            <button type="button" class="button" onClick={() => onChange(secrets.filter((other) => other !== one))}>
              I have copied it
            </button>
          </p>
        </section>
      ))}
    </>
  );
}
