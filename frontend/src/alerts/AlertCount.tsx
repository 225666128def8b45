import { formatNumber } from "../ui/format";
import { useAlertingStatus } from "./status";

/** For the header. No count must mean that nothing needs attention, so a count that cannot be trusted says so. */
export function AlertCount() {
  const { value, error } = useAlertingStatus();
  if (error) return <Count tone="doubt" text="?" meaning="The number of alerts is unknown" />;
  if (!value) return null;
  const { unattended, late } = value.data;
  const count = formatNumber(unattended);
  return (
    <>
      {unattended > 0 && <Count tone="firing" text={count} meaning={`${count} firing and unattended`} />}
      {late && <Count tone="doubt" text="!" meaning="The rules are not being evaluated" />}
    </>
  );
}

function Count({ tone, text, meaning }: { tone: string; text: string; meaning: string }) {
  return (
    <span class={`alert-count ${tone}`} role="img" aria-label={meaning} title={meaning}>
      {text}
    </span>
  );
}
