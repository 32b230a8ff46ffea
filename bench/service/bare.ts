/** The baseline: a forward-auth server that calls the identify URL over keep-alive connections, and nothing else. */

import { createServer, get } from "node:http";
import { serverOptions } from "../../tests/support/http.ts";

const { PORT, STILLYOU_IDENTIFY_URL = "" } = process.env;

createServer(serverOptions, (request, response) => {
  get(STILLYOU_IDENTIFY_URL, { headers: { cookie: request.headers.cookie } }, (identifyResponse) => {
    let body = "";
    identifyResponse.on("data", (chunk) => {
      body += chunk;
    });
    identifyResponse.on("end", () => response.writeHead(JSON.parse(body).userId ? 204 : 401).end());
  });
}).listen(Number(PORT), "127.0.0.1");
