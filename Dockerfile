FROM python:3.11-slim AS build
RUN python -m venv /opt/goi
WORKDIR /source
# The dependencies come first, so that a change of code reuses their layer.
COPY requirements.txt requirements-dev.txt ./
RUN /opt/goi/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/goi/bin/pip install --no-cache-dir --constraint requirements-dev.txt '.[postgres,oidc]'

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home --home-dir /data goi \
    && install -d -o goi -g goi -m 700 /data /backups
COPY --from=build /opt/goi /opt/goi
ENV PATH=/opt/goi/bin:$PATH GOI_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
STOPSIGNAL SIGINT
ENTRYPOINT ["goi"]
CMD ["serve", "--host", "0.0.0.0"]
