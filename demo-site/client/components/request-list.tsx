import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { formatTime } from "../lib/labels.ts";
import { type LoggedRequest, MAX_REQUEST_COUNT, requestLog } from "../lib/request-log.ts";
import { useStore } from "../lib/store.ts";
import { ProfileView } from "./profile-view.tsx";

/** What each request is for, by the prefix of its path. */
const PURPOSES = {
  "/stillyou/session": "Asks who is signed in",
  "/stillyou/bind": "Binds this browser’s key",
  "/stillyou/decision": "Signed decision",
  "/stillyou/profile": "Saves the profile",
  "/stillyou/answer": "Answers “was that you?”",
  "/api/account/export": "Asks for your data",
  "/api/account/delete": "Asks to delete your data",
  "/api/transfer": "Payment, with its proof",
  "/api/mailbox": "Fetches the sample mail",
  "/api/": "The app’s own sign-in",
};

/** Every request since the page loaded, decoded. */
export function RequestList() {
  const requests = useStore(requestLog);
  const assetPaths = performance
    .getEntriesByType("resource")
    .map(({ name }) => name.replace(location.origin, ""))
    .filter((path) => !path.startsWith("/api/") && !path.startsWith("/stillyou/"));

  return (
    <section className="card requests" aria-labelledby="requests-title">
      <h2 id="requests-title">
        {requests.length === MAX_REQUEST_COUNT && "The latest "}
        {requests.length} requests, newest first
      </h2>
      <ol>
        {requests.map((request) => (
          <RequestRow key={request.id} request={request} />
        ))}
        <li>
          <details>
            <summary>
              <ChevronRight />{" "}
              <span>{assetPaths.length} downloads: this page, the engine and its models</span>
            </summary>
            <pre>{assetPaths.map((path) => `GET ${path}`).join("\n")}</pre>
          </details>
        </li>
      </ol>
    </section>
  );
}

function omitProfile(key: string, value: unknown): unknown {
  return key === "data" ? "(the profile, decoded below)" : value;
}

function RequestRow({ request }: { request: LoggedRequest }) {
  const { sentAtMs, method, path, byteCount, signed, profile, json, outcome } = request;
  const [isOpen, setIsOpen] = useState(false);
  const purpose = Object.entries(PURPOSES).find(([prefix]) => path.startsWith(prefix))?.[1];
  const verdict = signed?.claims.verdict;
  return (
    <li>
      <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
        <summary>
          <ChevronRight />
          <time>{formatTime(sentAtMs)}</time>
          <code>
            {method} {path}
          </code>
          <span>
            {purpose}{" "}
            {typeof verdict === "string" && (
              <span className="tag" data-tone={verdict}>
                {verdict}
              </span>
            )}
          </span>
          <small>{byteCount.toLocaleString("en-US")} B</small>
          <small>{outcome ?? "…"}</small>
        </summary>
        {isOpen && (
          <pre>{byteCount ? JSON.stringify({ body: json, signed }, omitProfile, 2) : "No body."}</pre>
        )}
        {isOpen && profile && <ProfileView profile={profile} />}
      </details>
    </li>
  );
}
