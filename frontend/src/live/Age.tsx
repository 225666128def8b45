import { useEffect, useState } from "preact/hooks";

import { formatDuration } from "../ui/format";
import { dashboardTime } from "./clock";

/** The time since a moment, ticking. It keeps its own timer so that nothing around it renders again. */
export function Age({ since }: { since: number }) {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const moment = new Date(since).toISOString();
  return (
    <time dateTime={moment} title={moment}>
      {formatDuration((dashboardTime() - since) / 1000)}
    </time>
  );
}
