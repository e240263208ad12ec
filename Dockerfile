# An image of one Belay project. PROJECT is the folder that holds its config.
FROM node:24-slim AS package
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:24-slim
ARG PROJECT=examples/support
WORKDIR /app
COPY ${PROJECT}/ ./
COPY --from=package /tmp/belay-agent-*.tgz /tmp/
RUN (test -f package.json || echo '{ "type": "module" }' > package.json) \
    && npm install --omit=dev --no-audit --no-fund /tmp/belay-agent-*.tgz \
    && mkdir -p .belay && chown node .belay
USER node
ENV NODE_ENV=production
EXPOSE 7420
# Not through npx or a shell, so that SIGTERM reaches it.
ENTRYPOINT ["node_modules/.bin/belay"]
CMD ["serve", "--host", "0.0.0.0"]
