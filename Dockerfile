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
ENV PATH=/opt/judou/bin:$PATH ORT_DISABLE_TELEMETRY=1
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


# The lock file brings CUDA's and cuDNN's libraries, so the host supplies only the driver.
FROM python-base AS cuda
ENV PATH=/opt/judou/bin:$PATH ORT_DISABLE_TELEMETRY=1
RUN --mount=source=requirements,target=/requirements \
    python3 -m venv /opt/judou \
    && pip install --no-cache-dir --no-deps -r /requirements/serve-gpu.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --no-deps /wheel/*.whl \
    && useradd --uid 10001 --user-group --no-log-init judou
COPY scripts/healthcheck.py /opt/judou/
# Without a GPU this image should fail to start, not serve slowly.
ENV JUDOU_HOST=0.0.0.0 JUDOU_DEVICE=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility
# GKE mounts the driver's libraries here, and does not add them to the loader's cache.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --start-period=5m --timeout=5s CMD ["python3", "/opt/judou/healthcheck.py"]
ENTRYPOINT ["judou"]
CMD ["serve"]


FROM python-base AS cpu
ENV PATH=/opt/judou/bin:$PATH ORT_DISABLE_TELEMETRY=1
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
