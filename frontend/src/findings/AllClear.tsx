import { useRights } from "../session/rights";

/** `isQuiet` says that there are findings, though none that alarms. */
export function AllClear({ isQuiet }: { isQuiet: boolean }) {
  const { seeAll } = useRights();
  return (
    <p class="all-clear">{`No ${isQuiet ? "alarms" : "open findings"}${seeAll ? "" : " about your namespaces"}.`}</p>
  );
}
