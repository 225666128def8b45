# Two images. See docs/install.md.
#
#   docker build --target dashboard --tag coreatlas .
#   docker build --target agent --tag coreatlas-agent .
ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS base
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# The group is root's, because OpenShift runs an image as any user of that group.
RUN install -d -o 10001 -g 0 -m 770 /data
# The base image has no bytecode, and compiling the standard library at each start adds 10 MB to the agent's peak.
RUN python -m compileall -q -x '/(site-packages|tests?|idlelib|lib2to3)/' \
    "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"

FROM base AS wheel
WORKDIR /src
COPY pyproject.toml README.md ./
COPY coreatlas coreatlas
COPY cpumodel cpumodel
COPY dashboard dashboard
COPY nodeagent nodeagent
COPY docs/findings docs/findings
RUN python -m pip wheel --no-deps --wheel-dir /wheels .

FROM base AS agent-build
WORKDIR /src
COPY requirements.lock deploy/agent-requirements ./
RUN sh agent-requirements requirements.lock >agent.lock \
    && python -m venv --without-pip /opt/coreatlas \
    && python -m pip --python /opt/coreatlas/bin/python install --require-hashes --only-binary :all: -r agent.lock
COPY --from=wheel /wheels /wheels
RUN python -m pip --python /opt/coreatlas/bin/python install --no-deps /wheels/*.whl \
    && rm -r /opt/coreatlas/lib/python3*/site-packages/dashboard

FROM base AS dashboard-build
WORKDIR /src
COPY requirements.lock ./
RUN python -m venv --without-pip /opt/coreatlas \
    && python -m pip --python /opt/coreatlas/bin/python install --require-hashes --only-binary :all: -r requirements.lock
COPY --from=wheel /wheels /wheels
RUN python -m pip --python /opt/coreatlas/bin/python install --no-deps /wheels/*.whl

FROM base AS agent
COPY --from=agent-build /opt/coreatlas /opt/coreatlas
ENV PATH=/opt/coreatlas/bin:$PATH
USER 10001:10001
CMD ["coreatlas", "agent", "--root", "/host"]

FROM base AS dashboard
COPY --from=dashboard-build /opt/coreatlas /opt/coreatlas
ENV PATH=/opt/coreatlas/bin:$PATH COREATLAS_DATA_DIR=/data HOME=/data
USER 10001:10001
EXPOSE 8000
CMD ["coreatlas", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-local-agent"]
