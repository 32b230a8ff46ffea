# stillyou-server. It needs none of the page's code, so the image is built with Node.js alone.

FROM node:26-slim AS build
WORKDIR /build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts scripts
COPY js js
RUN node scripts/build-server.ts && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
COPY --from=build /build/package.json /opt/stillyou/
COPY --from=build /build/node_modules /opt/stillyou/node_modules
COPY --from=build /build/dist /opt/stillyou/dist
RUN install --directory --owner=node /data
USER node
WORKDIR /data
VOLUME /data
ENV PORT=8787 STILLYOU_HOST=0.0.0.0
EXPOSE 8787
HEALTHCHECK CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/opt/stillyou/dist/server/service.js"]
