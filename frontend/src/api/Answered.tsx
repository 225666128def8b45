import type { ComponentChildren } from "preact";

import { DataAge } from "../time/DataAge";
import { ShownMoment } from "../time/shown";
import { Loading } from "../ui/Message";
import { Failure } from "./Failure";
import type { Answer } from "./useAnswer";
import type { Dated } from "./useAnswerAt";

interface Props<T> {
  what: string;
  answer: Answer<Dated<T>>;
  children: (data: T) => ComponentChildren;
}

/** Draws an answer at its own moment. One that could not be renewed is not drawn, since it would pass for current. */
export function Answered<T>({ what, answer: { value, loading, error, retry }, children }: Props<T>) {
  if (error) return <Failure what={what} error={error} retry={retry} />;
  if (!value) return <Loading what={what} />;
  return (
    <ShownMoment.Provider value={value.at}>
      <div class="stack" aria-busy={loading}>
        {children(value.data)}
      </div>
    </ShownMoment.Provider>
  );
}

export function AsOf({ answer: { value } }: { answer: Answer<Dated<unknown>> }) {
  return value ? <DataAge at={value.at} verb="Updated" since={value.receivedAt} /> : null;
}
