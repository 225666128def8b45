import type { AnchorHTMLAttributes } from "preact";

import { navigate } from "./location";

/** A real link that changes page without a reload, unless the click asks for a new tab or window. */
export function Link(props: AnchorHTMLAttributes & { href: string }) {
  function follow(event: MouseEvent) {
    if (event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(props.href);
  }
  return <a {...props} onClick={follow} />;
}
