import "./view.css";

import { useState } from "preact/hooks";

import { dashboardTime } from "../live/clock";
import { useLocation } from "../routing/location";
import { withParams } from "../routing/routes";
import { parseMoment, rfc3339 } from "../time/moments";
import { Command } from "../ui/Command";
import { Switch } from "../ui/Switch";
import { type Preference, theme, usePreference, zone } from "./preferences";
import { setWall, useWall, useWallEffects } from "./wall";

/** The header's menu for how a page is shown and passed on. `hasPast` says whether the page can show a moment. */
export function ViewMenu({ hasPast }: { hasPast: boolean }) {
  const [openedAt, setOpenedAt] = useState<number | null>(null);
  const isWall = useWall();
  useWallEffects(isWall);
  if (isWall) {
    return (
      <button key="leave" type="button" class="text-button leave-wall" onClick={() => setWall(false)}>
        Leave wall mode
      </button>
    );
  }
  return (
    <>
      <button type="button" class="menu-button" popovertarget="view-menu">
        View
      </button>
      <div
        id="view-menu"
        class="card menu view-menu"
        popover="auto"
        onBeforeToggle={({ newState }) => setOpenedAt(newState === "open" ? dashboardTime() : null)}
      >
        <Setting label="Theme" of={theme} />
        <Setting label="Times" of={zone} />
        {openedAt !== null && <Links now={hasPast ? openedAt : null} />}
        <button type="button" class="text-button" onClick={() => setWall(true)}>
          Wall mode
        </button>
      </div>
    </>
  );
}

function Setting<Choice extends string>({ label, of }: { label: string; of: Preference<Choice> }) {
  const value = usePreference(of);
  return (
    <div class="setting">
      {label} <Switch label={label} choices={of.choices} value={value} onChange={of.set} />
    </div>
  );
}

/** A live link in a ticket shows something else tomorrow, so one that keeps the moment is offered too. */
function Links({ now }: { now: number | null }) {
  const { origin, href, searchParams } = useLocation();
  const linkAt = (at: number | null) => origin + withParams(href, { at: at === null ? null : rfc3339(at) });
  // "-2h" and "03:14" would mean another moment to whoever opens the link.
  const at = now === null ? null : parseMoment(searchParams.get("at") ?? "", now);
  return (
    <>
      {at === null && <Command label="Link to this view, live" text={linkAt(null)} />}
      {now !== null && <Command label="Link to this moment" text={linkAt(at ?? now)} />}
    </>
  );
}
