# Targets: cpu (the default), cuda and export. See docs/operations.md.

# Any Debian or Ubuntu with Python 3.11 and its venv module will do.
ARG BASE=docker.io/library/python:3.11-slim-bookworm


FROM $BASE AS common
ENV PATH=/opt/judou/bin:$PATH ORT_DISABLE_TELEMETRY=1
RUN python3 -m venv /opt/judou \
    && useradd --uid 10001 --user-group --no-log-init --create-home judou
COPY scripts/healthcheck.py /opt/judou/


FROM common AS wheel
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY app app
COPY export export
COPY model_store model_store
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel .


FROM common AS export
RUN --mount=source=requirements,target=/requirements \
    pip install --no-cache-dir --no-deps -r /requirements/export.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --no-deps /wheel/*.whl
USER 10001:10001
WORKDIR /home/judou
# Process 1 gets only the signals that it handles, and Python handles SIGINT but not SIGTERM.
STOPSIGNAL SIGINT
ENTRYPOINT ["judou-export"]
CMD ["--help"]


# The lock file brings CUDA's and cuDNN's libraries, so the host supplies only the driver.
FROM common AS cuda
RUN --mount=source=requirements,target=/requirements \
    pip install --no-cache-dir --no-deps -r /requirements/serve-gpu.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --no-deps /wheel/*.whl
# Without a GPU this image should fail to start, not serve slowly.
ENV JUDOU_HOST=0.0.0.0 JUDOU_DEVICE=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility
# GKE mounts the driver's libraries here, and does not add them to the loader's cache.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --start-period=5m --timeout=5s CMD ["python3", "/opt/judou/healthcheck.py"]
ENTRYPOINT ["judou"]
CMD ["serve"]


FROM common AS cpu
RUN --mount=source=requirements,target=/requirements \
    pip install --no-cache-dir --no-deps -r /requirements/serve.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --no-deps /wheel/*.whl
ENV JUDOU_HOST=0.0.0.0
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --start-period=5m --timeout=5s CMD ["python3", "/opt/judou/healthcheck.py"]
ENTRYPOINT ["judou"]
CMD ["serve"]
