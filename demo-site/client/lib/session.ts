import { Store } from "./store.ts";

/** The signed-in guest. */
export interface Account {
  userId: string;
  name: string;
  consented: 0 | 1;
  credential: "passkey" | "password" | null;
  /** Whether the guest may open the console. */
  isOperator: boolean;
  authenticatedAtMs: number | null;
  /** When the last authentication stops counting as fresh, by this page's `Date.now()`. */
  freshUntilMs: number;
}

/** The guest that this tab shows: null when signed out, and undefined until the server has answered. */
export const account = new Store<Account | null | undefined>(undefined);

/** True once the cookie no longer belongs to `account`. Only a page load resets it. */
export const isTabStale = new Store(false);
