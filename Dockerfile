# Targets: cpu (the default), cuda and export. See docs/operations.md.

FROM python:3.11-slim-bookworm AS python-base


FROM python-base AS wheel
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY app app
COPY export export
COPY model_store model_store
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel .


FROM python-base AS export
ENV PATH=/opt/judou/bin:$PATH
RUN --mount=source=requirements,target=/requirements \
    python3 -m venv /opt/judou \
    && pip install --no-cache-dir --no-deps -r /requirements/export.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --no-deps /wheel/*.whl \
    && useradd --uid 10001 --user-group --no-log-init --create-home judou
USER 10001:10001
WORKDIR /home/judou
# Process 1 gets only the signals that it handles, and Python handles SIGINT but not SIGTERM.
STOPSIGNAL SIGINT
ENTRYPOINT ["judou-export"]
CMD ["--help"]


# The onnxruntime-gpu in requirements/serve-gpu.txt is built for CUDA 13.0 and cuDNN 9.
FROM nvidia/cuda:13.0.2-cudnn-runtime-ubuntu24.04 AS cuda
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/judou/bin:$PATH
RUN --mount=source=requirements,target=/requirements \
    python3 -m venv /opt/judou \
    && pip install --no-cache-dir --no-deps -r /requirements/serve-gpu.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --no-deps /wheel/*.whl \
    && useradd --uid 10001 --user-group --no-log-init judou
COPY scripts/healthcheck.py /opt/judou/
# Without a GPU this image should fail to start, not serve slowly.
ENV JUDOU_HOST=0.0.0.0 JUDOU_DEVICE=cuda
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --start-period=5m --timeout=5s CMD ["python3", "/opt/judou/healthcheck.py"]
ENTRYPOINT ["judou"]
CMD ["serve"]


FROM python-base AS cpu
ENV PATH=/opt/judou/bin:$PATH
RUN --mount=source=requirements,target=/requirements \
    python3 -m venv /opt/judou \
    && pip install --no-cache-dir --no-deps -r /requirements/serve.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --no-deps /wheel/*.whl \
    && useradd --uid 10001 --user-group --no-log-init judou
COPY scripts/healthcheck.py /opt/judou/
ENV JUDOU_HOST=0.0.0.0
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --start-period=5m --timeout=5s CMD ["python3", "/opt/judou/healthcheck.py"]
ENTRYPOINT ["judou"]
CMD ["serve"]
