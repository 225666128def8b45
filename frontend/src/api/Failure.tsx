import { Refusal } from "./http";

export function Failure({ what, error, retry }: { what: string; error: Error; retry: () => void }) {
  const status = error instanceof Refusal ? error.status : null;
  return (
    <p class="notice">
      <strong role="alert">Could not load {what}.</strong> {error.message} {advice(status)}{" "}
      <button type="button" class="text-button" onClick={retry}>
        Try again
      </button>
    </p>
  );
}

function advice(status: number | null): string {
  if (status === null) return "Check that it is running, or ask for less.";
  if (status === 401) return "Reload the page to sign in again.";
  if (status === 403) return "An admin can give you access.";
  if (status === 429) return "Wait a moment.";
  return status < 500 ? "Change what you asked for." : "If this lasts, see the dashboard’s log.";
}
