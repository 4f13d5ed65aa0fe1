# docker build -t hyans:0.1.0 .                    serves on the CPU
# docker build -t hyans:0.1.0-gpu --target gpu .   serves on an NVIDIA GPU

# The full image has a compiler, for processors on which a dependency has no wheel.
FROM python:3.11-bookworm AS source
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/hyans
WORKDIR /src
COPY pyproject.toml constraints.txt constraints-cuda.txt README.md LICENSE ./
COPY model model
COPY export export
COPY service service

FROM source AS install-gpu
# CUDA and cuDNN come as wheels, and the container runtime mounts the host's driver.
RUN /opt/hyans/bin/pip install --constraint constraints.txt --constraint constraints-cuda.txt \
    ".[cuda]"

FROM source AS install-cpu
# The CUDA kernels are most of ONNX Runtime's size, and are loaded only when asked for.
RUN /opt/hyans/bin/pip install --constraint constraints.txt . \
    && find /opt/hyans -name libonnxruntime_providers_cuda.so -delete

FROM python:3.11-slim-bookworm AS runtime
ENV PATH=/opt/hyans/bin:$PATH \
    PYTHONDONTWRITEBYTECODE=1 \
    ORT_DISABLE_TELEMETRY=1 \
    HYANS_HOST=0.0.0.0 \
    HYANS_PORT=8000
RUN useradd --uid 10001 --user-group --no-create-home hyans
# A number, because Kubernetes cannot verify runAsNonRoot for a name.
USER 10001:10001
EXPOSE 8000
# Unlike urllib, http.client ignores the proxy variables that Docker may hand to a container.
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["python", "-c", "import http.client, os; server = http.client.HTTPConnection('127.0.0.1', int(os.environ['HYANS_PORT'])); server.request('GET', '/health/live'); raise SystemExit(server.getresponse().status != 200)"]
ENTRYPOINT ["hyans"]
CMD ["serve"]

FROM runtime AS gpu
COPY --from=install-gpu /opt/hyans /opt/hyans
ENV HYANS_DEVICE=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility

# Last, so that it is the default target.
FROM runtime AS cpu
COPY --from=install-cpu /opt/hyans /opt/hyans
ENV HYANS_DEVICE=cpu
