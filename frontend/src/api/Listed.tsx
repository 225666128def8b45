import type { ComponentChildren } from "preact";

import { Loading } from "../ui/Message";
import { Failure } from "./Failure";
import type { Answer } from "./useAnswer";
import type { Dated } from "./useAnswerAt";

interface Props<T> {
  what: string;
  answer: Answer<Dated<T>>;
  children: (data: T) => ComponentChildren;
}

/** Like `Answered`, but what could not be renewed stays under the failure, so that a half-filled form is not lost. */
export function Listed<T>({ what, answer: { value, loading, error, retry }, children }: Props<T>) {
  if (!value && !error) return <Loading what={what} />;
  return (
    <>
      {error && <Failure what={what} error={error} retry={retry} />}
      {value && (
        <div class="stack" aria-busy={loading} data-stale={error ? true : undefined}>
          {children(value.data)}
        </div>
      )}
    </>
  );
}
