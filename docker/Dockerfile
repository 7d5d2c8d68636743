# One image for the driver, the master and the workers. From the repository's root:
#   docker build -f docker/Dockerfile -t genrespark .
FROM python:3.11-slim-bookworm

# Spark's scripts need ps, and tini reaps Python workers.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless procps tini \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/genrespark
COPY README.md constraints.txt pyproject.toml setup.cfg ./
COPY genrespark genrespark
RUN pip install --no-cache-dir -c constraints.txt . && rm -rf build genrespark genrespark.egg-info
COPY jobs jobs
COPY conf/laptop.conf conf/cluster.conf conf/spark-nlp.conf conf/filter.toml conf/select.toml conf/

# Give the id of whoever owns the mounted data. Spark needs the user to have a name.
ARG USER_ID=1000
RUN useradd --create-home --non-unique --uid "$USER_ID" spark
USER $USER_ID

# Compile the kernels now. On another kind of CPU, Numba compiles them again into the same folder.
ENV HOME=/home/spark NUMBA_CACHE_DIR=/home/spark/numba
RUN python -c "import genrespark; genrespark.load().classify(['It starts. ' * 50])"

ENTRYPOINT ["tini", "--"]
CMD ["genrespark", "--help"]
