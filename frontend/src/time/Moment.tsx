import type { ComponentChildren } from "preact";

import type { Timestamp } from "../api/types";
import { isPlainClick } from "../routing/Link";
import { useLocation } from "../routing/location";
import { withParams } from "../routing/routes";
import { usePreference, zone } from "../view/preferences";
import { formatMoment, rfc3339, yearOf } from "./moments";
import { travel } from "./travel";

export function Moment({ at, withYear }: { at: number; withYear?: boolean }) {
  usePreference(zone); // It may stand in a memoised row.
  return (
    <time class="unbroken" dateTime={rfc3339(at)} title={rfc3339(at)}>
      {formatMoment(at, withYear)}
    </time>
  );
}

/** A time from the API, which may lie in another year. Null means never. */
export function When({ at }: { at: Timestamp | null }) {
  if (at === null) return <span class="muted">never</span>;
  return <Moment at={Date.parse(at)} withYear={yearOf(Date.parse(at)) !== yearOf(Date.now())} />;
}

/** A link to this page at another moment, or live with null. */
export function MomentLink({ at, children }: { at: number | null; children: ComponentChildren }) {
  const href = withParams(useLocation().href, { at: at === null ? null : rfc3339(at) });
  function follow(event: MouseEvent) {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    travel(at);
  }
  return (
    <a href={href} onClick={follow}>
      {children}
    </a>
  );
}
