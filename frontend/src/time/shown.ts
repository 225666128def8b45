import { createContext } from "preact";

/** The moment that a page shows, or null while it is live. It lags behind the address while another one loads. */
export const ShownMoment = createContext<number | null>(null);
