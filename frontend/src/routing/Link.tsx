import type { AnchorHTMLAttributes } from "preact";

import { navigate, useLocation } from "./location";
import { keepingTime } from "./routes";

/** A real link that changes page without a reload, and stays at the chosen moment. */
export function Link(props: AnchorHTMLAttributes & { href: string }) {
  const href = keepingTime(props.href, useLocation());
  function follow(event: MouseEvent) {
    event.stopPropagation(); // It may lie in a row that a click selects.
    if (props.target || !isPlainClick(event)) return;
    event.preventDefault();
    navigate(href);
  }
  return <a {...props} href={href} onClick={follow} />;
}

/** Any other click asks for a new tab or window. */
export function isPlainClick(event: MouseEvent): boolean {
  return event.button === 0 && !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
}
