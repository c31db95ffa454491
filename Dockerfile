FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres]" \
    && useradd --system darkpowers \
    && install --directory --owner darkpowers --mode 700 /data
USER darkpowers
WORKDIR /data
VOLUME /data
ENV DATABASE_URL=sqlite:////data/darkpowers.db
ENTRYPOINT ["darkpowers"]
CMD ["run"]
