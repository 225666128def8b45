import type { ComponentChildren } from "preact";

import { Link } from "../routing/Link";
import { useLocation } from "../routing/location";
import { matchPath } from "../routing/routes";
import { useTitle } from "../ui/useTitle";

interface Props {
  title: string;
  /** The paths of the pages that belong together, with their names. */
  tabs: Record<string, string>;
  /** Stands at the end of the row of tabs. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of several pages that share one place in the header. */
export function Section({ title, tabs, aside, children }: Props) {
  const url = useLocation();
  const current = Object.keys(tabs).find((path) => matchPath(path, url));
  useTitle(tabs[current ?? ""] ?? title);
  return (
    <div class="stack section">
      <div class="section-head">
        <h1>{title}</h1>
        <nav aria-label={title}>
          {Object.entries(tabs).map(([path, name]) => (
            <Link key={path} href={path} aria-current={path === current ? "page" : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        {aside}
      </div>
      {children}
    </div>
  );
}
