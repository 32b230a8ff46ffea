import type { AuthConfig } from "@auth/core";
import type { Account, Profile, Session } from "@auth/core/types";
import type { Identity } from "stillyou/server";

declare module "@auth/core/types" {
  interface Session {
    presence: { userId: string; sessionId: string; provedAt: number | null };
  }
}

/** Give these to the OpenID provider as `authorization: { params }`. They ask for a new authentication. */
export const params = { max_age: 0 };

/** For `NextAuth`, `ExpressAuth` or `SvelteKitAuth`, with `session: { strategy: "jwt" }`. */
export function createCallbacks({ hasAdapter }: { hasAdapter: boolean }): AuthConfig["callbacks"] {
  return {
    jwt({ token, user, account, profile }) {
      // There is an account only at a sign-in. Every other call is a refresh, which must change nothing.
      if (!account) return token;
      // An adapter gives all of a person's credentials one `user.id`. Without one, that id is new at each sign-in.
      const userId = hasAdapter ? user.id : `${account.provider}:${account.providerAccountId}`;
      const provedAt = getProofTime(account, profile);
      return { ...token, presence: { userId, sessionId: crypto.randomUUID(), provedAt } };
    },
    session: ({ session, token }) => Object.assign(session, { presence: token.presence }),
  };
}

function getProofTime(account: Account, profile: Profile | undefined): number | null {
  // The Passkey provider requires user verification, and has just checked it.
  if (account.provider === "passkey") return Date.now();
  // Anybody can strip max_age from the URL, so accept only an authentication that has just happened.
  const authTime = Number(profile?.auth_time) * 1000;
  return Date.now() - authTime < 30_000 ? authTime : null;
}

/** Turns what `auth()` gives into what `identify` returns. */
export function getIdentity(session: Session | null): Identity | null {
  if (!session?.presence) return null;
  const { userId, sessionId, provedAt } = session.presence;
  return { userId, sessionId, authenticatedAt: provedAt === null ? null : new Date(provedAt) };
}
