FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/models models
COPY --from=build /app/neo4j neo4j
COPY --from=build /app/dist dist
# The user `node`, by number, so that an orchestrator can tell that it is not root.
USER 1000:1000
EXPOSE 4000
# A server answers on the first port, and a worker on the second.
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m \
  CMD ["node", "-e", "Promise.any([4000, 4001].map((port) => fetch('http://127.0.0.1:' + port + '/ready'))).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/cli/main.js"]
# On this address it starts only with credentials, such as KGFUSE_TOKENS.
CMD ["serve", "--host", "0.0.0.0", "--demo"]
