import { decodeJwt, decodeProtectedHeader } from "jose";
import type { TraceEvent } from "../../support/traces.ts";
import { getSignedMessage, type RecordedRequest } from "./site.ts";

/** The claims that docs/protocol.md names. Each is one string or number, so none can hold a list of events. */
const CLAIMS = new Set([
  ..."origin nonce tab seq consent cached deletion base data wasMe".split(" "),
  ..."verdict reason profile suspicion limit presses strokes automated recognizedAge".split(" "),
  ..."keysProgress mouseProgress falseAlarmsPerHour modality riseSeconds".split(" "),
]);
/** The only query that the page sends: the digests of its key and of its profile. */
const SESSION_QUERY = /^(\?key=[\w-]{43}&profile=([\w-]{43})?)?$/;
const KEY_CODE = /\b(Key[A-Z]|Digit\d|Backspace|Shift(Left|Right))\b/;
/** Shorter runs of text, such as " decision", also occur in the protocol. */
const SUBSTRING_LENGTH = 12;

/** The input that must not reach the server. */
export interface Secrets {
  events: TraceEvent[];
  /** The `timeStamp` of each key event, as the page saw it. */
  timestamps: number[];
}

function getSubstrings(text: string, length: number): string[] {
  return Array.from({ length: Math.max(text.length - length + 1, 0) }, (_, index) =>
    text.slice(index, index + length),
  );
}

/** Everything in the requests that gives away typed text, a key code or an event's time. */
export function findLeaks(requests: RecordedRequest[], { events, timestamps }: Secrets): string[] {
  const typed = events
    .flatMap(({ event, key }) => (event === "keydown" && key?.length === 1 ? key : []))
    .join("");
  const typedSubstrings = new Set(
    getSubstrings(typed, SUBSTRING_LENGTH).filter((run) => new Set(run).size > 3),
  );
  const times = new Set(timestamps.map(Math.floor));
  const packedTimes = new Set(
    timestamps.map((timestamp) => Buffer.from(Float64Array.of(timestamp).buffer).toString("latin1")),
  );

  return requests.flatMap((request) => {
    const token = getSignedMessage(request);
    const claims = token ? decodeJwt(token) : {};
    const profile = Buffer.from(String(claims.data ?? ""), "base64url").toString("latin1");
    const plain = request.body.replace(token ?? "", "");
    const decoded = JSON.stringify([token && decodeProtectedHeader(token), { ...claims, data: null }]);
    const text = [
      decodeURIComponent(request.url.href),
      ...request.headers.values(),
      plain,
      decoded,
      profile,
    ].join("\n");
    // The profile's bytes and random tags hold digits by chance, so numbers are sought only where JSON has them.
    const numbers = `${plain} ${decoded}`.match(/(?<=[:,[])\d+(?=(\.\d+)?[,\]}])/g)?.map(Number) ?? [];
    const counts = [claims.presses, claims.strokes, claims.seq, Math.floor(Number(claims.recognizedAge))];

    return [
      ...Object.entries(claims).flatMap(([name, value]) =>
        CLAIMS.has(name) && Object(value) !== value ? [] : `claim ${name}`,
      ),
      ...getSubstrings(text, SUBSTRING_LENGTH).flatMap((run) =>
        typedSubstrings.has(run) ? `text "${run}"` : [],
      ),
      ...(KEY_CODE.test(text) ? ["a key code"] : []),
      ...numbers.flatMap((number) =>
        times.has(number) && !counts.includes(number) && !plain.includes(`"cents":${number}`)
          ? `time ${number}`
          : [],
      ),
      ...getSubstrings(profile, 8).flatMap((run) => (packedTimes.has(run) ? "a time in the profile" : [])),
      ...(SESSION_QUERY.test(request.url.search) ? [] : [`query ${request.url.search}`]),
    ].map((leak) => `${request.url.pathname}: ${leak}`);
  });
}
