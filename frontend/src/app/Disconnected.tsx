import { Age } from "../live/Age";

export function Disconnected({ heardAt, onRetry }: { heardAt: number | null; onRetry: () => void }) {
  return (
    <p class="disconnected">
      <strong role="alert">Not connected to the dashboard.</strong>{" "}
      {heardAt === null ? (
        "Check that it is running, and that any proxy in front of it passes WebSockets."
      ) : (
        <>
          Nothing here has been updated for <Age since={heardAt} />. If this lasts, check that it is running.
        </>
      )}{" "}
      This page keeps trying.{" "}
      <button type="button" class="text-button" onClick={onRetry}>
        Try now
      </button>
    </p>
  );
}
