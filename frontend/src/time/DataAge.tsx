import { Age } from "../live/Age";
import { Moment } from "./Moment";

/** Beside a page's title: the moment that it shows, or while that is null, how long ago its data was `verb`. */
export function DataAge({ at, verb, since }: { at: number | null; verb: string; since: number }) {
  return at === null ? (
    <p class="data-age">
      {verb} <Age since={since} /> ago
    </p>
  ) : (
    <p class="data-age past">
      As it was at <Moment at={at} />
    </p>
  );
}
