import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";

import { Message } from "../ui/Message";

/** A page that failed to draw would otherwise stay frozen under a header that says "Live". */
export function ErrorBoundary({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((thrown) => console.error(thrown)) as [Error | undefined, unknown];
  if (!error) return <>{children}</>;
  return (
    <Message title="This page could not be drawn">
      <p>This is a fault in CoreAtlas, not in your cluster. Reload the page, and report this if it happens again:</p>
      <code>{String(error)}</code>
    </Message>
  );
}
