import "./alerts.css";

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";

import { type AlertingStatus, getAlertingStatus } from "../api/alerting";
import type { Answer } from "../api/useAnswer";
import { type Dated, usePolled } from "../api/useAnswerAt";
import { useLocation } from "../routing/location";
import { matchPath } from "../routing/routes";
import { useRights } from "../session/rights";

/** How often the pages about alerts ask again. */
export const REFRESH_MS = 3000;
const ELSEWHERE_REFRESH_MS = 10_000;

const Status = createContext<Answer<Dated<AlertingStatus>>>({
  value: undefined,
  error: undefined,
  loading: false,
  retry: () => undefined,
});

/** One answer for the header and the pages, so that they never disagree. */
export function AlertingStatusProvider({ children }: { children: ComponentChildren }) {
  const url = useLocation();
  const isShown = matchPath("alerts", url) ?? matchPath("alerts/:page", url);
  const answer = usePolled(useRights().seeAll ? getAlertingStatus : null, isShown ? REFRESH_MS : ELSEWHERE_REFRESH_MS);
  return <Status.Provider value={answer}>{children}</Status.Provider>;
}

export function useAlertingStatus(): Answer<Dated<AlertingStatus>> {
  return useContext(Status);
}

/** What to call after a change: it renews a page's answer, and the status with it. */
export function useRenewal(answer: Pick<Answer<unknown>, "retry">): () => void {
  const status = useAlertingStatus();
  return () => {
    answer.retry();
    status.retry();
  };
}
