import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Session } from "../api/types";

/** What the pages offer. The API enforces the same, whatever they do. */
export interface Rights {
  /** False for a viewer who is limited to some namespaces. */
  seeAll: boolean;
  operate: boolean;
  administer: boolean;
}

export function rightsOf({ user }: Session): Rights {
  const administer = user?.role === "admin";
  return { seeAll: !user?.namespaces, operate: administer || user?.role === "operator", administer };
}

export const UserRights = createContext<Rights>({ seeAll: true, operate: false, administer: false });

export function useRights(): Rights {
  return useContext(UserRights);
}
