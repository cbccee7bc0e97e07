# Its context is the unpacked archive. docs/operating/operations.md has the steps.
FROM eclipse-temurin:17-jre
# The Helm chart asks Kubernetes for a pod's zone with it.
RUN command -v curl || { apt-get update && apt-get install -y --no-install-recommends curl && rm -r /var/lib/apt/lists; }
COPY . /opt/weir
RUN ln -s /opt/weir/bin/weir /usr/local/bin/weir \
    && useradd --uid 10001 --create-home weir \
    && install -d -o weir /var/lib/weir
USER 10001
RUN weir --version
VOLUME /var/lib/weir
EXPOSE 9092 9644
# The node listens on every address, so it starts only with authentication or with WEIR_ALLOW_ANONYMOUS=true.
ENTRYPOINT ["weir"]
CMD ["serve", "--data-dir=/var/lib/weir", "--listen=0.0.0.0:9092", "--advertise=127.0.0.1:9092", "--http=0.0.0.0:9644"]
