id: dockerfile-secret-in-image
severity: warning
message: A credential from a build argument is kept in the image
note: >-
  Anyone who can pull the image reads its `ENV` values with `docker inspect`. Use
  `RUN --mount=type=secret` during the build, and pass the value when the container starts.
metadata:
  class: data-exposure
  tests: skip
  bad:
    - |
      FROM node:22
      ARG NPM_TOKEN
      ENV NPM_TOKEN=${NPM_TOKEN}
      RUN npm ci
  good:
    - |
      FROM node:22
      RUN --mount=type=secret,id=npm,env=NPM_TOKEN npm ci
    - |
      FROM node:22 AS build
      ARG NPM_TOKEN
      ENV NPM_TOKEN $NPM_TOKEN
      FROM node:22
      ARG VERSION TOKEN_URL
      ENV VERSION=$VERSION TOKEN_URL=$TOKEN_URL
