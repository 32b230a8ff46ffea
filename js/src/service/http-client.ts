/** GET requests on `node:http`, which takes a fraction of the CPU time of `fetch`. Every guard makes one. */

import http from "node:http";
import https from "node:https";

const MAX_BODY_BYTES = 64 * 1024;

interface TextResponse {
  status: number | undefined;
  body: string;
}

/** Follows no redirect. The timeout covers the whole exchange. */
export function getText(
  url: string,
  headers: Record<string, string>,
  timeoutMs: number,
): Promise<TextResponse> {
  const { promise, resolve, reject } = Promise.withResolvers<TextResponse>();
  let request: http.ClientRequest;
  let isAnswered = false;
  const abortRequest = (message: string) => request.destroy(new Error(message));

  function sendRequest() {
    request = (url.startsWith("https:") ? https : http).get(url, { headers }, readResponse);
    request.on("error", (error: NodeJS.ErrnoException) => {
      // The server may close an idle keep-alive connection just as it is reused.
      if (request.reusedSocket && error.code === "ECONNRESET" && !isAnswered) sendRequest();
      else reject(error);
    });
  }

  function readResponse(response: http.IncomingMessage) {
    isAnswered = true;
    const chunks: Buffer[] = [];
    let byteCount = 0;
    response.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      byteCount += chunk.length;
      if (byteCount > MAX_BODY_BYTES) abortRequest(`The body exceeds ${MAX_BODY_BYTES} bytes.`);
    });
    response.on("end", () =>
      resolve({ status: response.statusCode, body: Buffer.concat(chunks).toString() }),
    );
    response.on("error", reject);
  }

  sendRequest();
  const timer = setTimeout(abortRequest, timeoutMs, `There was no complete response within ${timeoutMs} ms.`);
  return promise.finally(() => clearTimeout(timer));
}
