import { Refusal } from "./http";

export function Failure({ what, error, retry }: { what: string; error: Error; retry: () => void }) {
  const status = error instanceof Refusal ? error.status : null;
  return (
    <p class="notice failure">
      <strong role="alert">Could not load {what}.</strong> {error.message} {advice(status)}{" "}
      <button type="button" class="text-button" onClick={retry}>
        Try again
      </button>
    </p>
  );
}

function advice(status: number | null): string {
  if (status === null) return "Check that it is running, or choose a shorter range.";
  if (status === 401 || status === 403) return "Reload the page to sign in again.";
  return status < 500 ? "Change the time, or what you asked for." : "If this lasts, see the dashboard’s log.";
}
