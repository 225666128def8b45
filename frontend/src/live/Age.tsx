import { useContext, useEffect, useState } from "preact/hooks";

import { ShownMoment } from "../time/shown";
import { formatDuration } from "../ui/format";
import { dashboardTime } from "./clock";

/** The time from a moment to the one shown. Live, it ticks on its own timer, so that nothing around it renders. */
export function Age({ since }: { since: number }) {
  const [, setTicks] = useState(0);
  const shown = useContext(ShownMoment);
  useEffect(() => {
    if (shown !== null) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, [shown]);
  const moment = new Date(since).toISOString();
  return (
    <time dateTime={moment} title={moment}>
      {formatDuration(((shown ?? dashboardTime()) - since) / 1000)}
    </time>
  );
}
