FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres]" \
    && useradd --system darkpowers \
    && install --directory --owner darkpowers --mode 700 /data \
    && ln --symbolic /data /var/lib/darkpowers
USER darkpowers
WORKDIR /data
VOLUME /data
# This moves the default database to /data/darkpowers.db, where an empty DATABASE_URL still finds it.
ENV XDG_DATA_HOME=/var/lib
ENTRYPOINT ["darkpowers"]
CMD ["run"]
