# From the repository's root: docker build -f deploy/Dockerfile -t goldtower .
# The full image has the C compiler that the engine is compiled with.
FROM python:3.14 AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /src

# Dependencies first, so that a change of code does not install them again.
# py-rattler is large, and only `goldtower up` uses it, to fetch a Redis.
COPY pyproject.toml requirements.lock ./
RUN python -c "import tomllib; \
project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
needs = project['dependencies'] + project['optional-dependencies']['tracing']; \
print(*(need for need in needs if not need.startswith('py-rattler')), sep='\n')" > needs.txt \
    && python -m venv --without-pip /opt/goldtower \
    && pip --python /opt/goldtower/bin/python install -c requirements.lock -r needs.txt \
    && pip install -c requirements.lock hatchling mypy setuptools

COPY . .
RUN pip wheel --no-deps --no-build-isolation --wheel-dir dist . \
    && pip --python /opt/goldtower/bin/python install --no-deps dist/*.whl \
    && /opt/goldtower/bin/goldtower --version | grep compiled

FROM python:3.14-slim AS service
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin goldtower
COPY --from=build /opt/goldtower /opt/goldtower
ENV PATH=/opt/goldtower/bin:$PATH
ENV GOLDTOWER_HOST=0.0.0.0 GOLDTOWER_WEB_HOST=0.0.0.0 GOLDTOWER_METRICS_HOST=0.0.0.0
# A number, so that Kubernetes can tell that it is not root.
USER 10001
EXPOSE 8080 50051 9101 9102 9103 9104 9105
ENTRYPOINT ["goldtower"]
CMD ["--help"]

# With --target backup: also the stores' own tools, from the images that the stores run in.
FROM postgres:18 AS postgres
RUN mkdir /tools && cp /usr/lib/postgresql/*/bin/pg_dump /usr/lib/postgresql/*/bin/pg_restore \
    /usr/lib/*/libpq.so.5 /tools

FROM service AS backup
USER root
# Debian's libpq is installed only for the libraries that the newer one needs too.
RUN apt-get update && apt-get install -y --no-install-recommends libpq5 && rm -r /var/lib/apt/lists
COPY --from=postgres /tools/pg_* /usr/local/bin/
COPY --from=postgres /tools/libpq.so.5 /usr/local/lib/
COPY --from=redis:8 /usr/local /opt/redis
COPY deploy/redis-server.sh /usr/local/bin/redis-server
RUN ln -s /opt/redis/bin/redis-cli /usr/local/bin && ldconfig \
    && for tool in pg_dump pg_restore redis-cli redis-server; do $tool --version || exit; done
USER 10001

# The last stage is the default one.
FROM service
