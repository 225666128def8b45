import type { ComponentType } from "preact";

import type { Session } from "../api/types";
import type { Feed } from "../live/Feed";
import type { Rights } from "../session/rights";
import type { Time } from "../time/useTime";

/** `Param` names the variable parts of the page's path. */
export interface PageProps<Param extends string = never> {
  feed: Feed;
  session: Session;
  time: Time;
  /** Counts the times that the feed came back. What was fetched before may have missed a change. */
  reconnections: number;
  params: Record<Param, string>;
}

export interface Page<Path extends string = string> {
  /** Under the base, without slashes at its ends. A part such as `:name` matches anything. */
  path: Path;
  /** Puts the page into the header. */
  label?: string;
  /** Follows the label. */
  badge?: ComponentType;
  /** Without this right the page is neither offered nor drawn. */
  needs?: keyof Rights;
  component: ComponentType<PageProps<ParamOf<Path>>>;
  /** For a page that cannot show the past, and so has no time bar. */
  liveOnly?: boolean;
  /** The page's own part of the time bar. */
  timeControls?: ComponentType<PageProps<ParamOf<Path>>>;
}

type ParamOf<Path> = Path extends `${infer Head}/${infer Rest}`
  ? ParamOf<Head> | ParamOf<Rest>
  : Path extends `:${infer Name}`
    ? Name
    : never;

/** Checks that a page's components ask for no parameter that its path lacks. */
export function page<Path extends string>(entry: Page<Path>): Page {
  return entry;
}
