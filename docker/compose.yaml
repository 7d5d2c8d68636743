# A standalone master and two workers, with the folder DATA at /data in each.
#   export DATA=/srv/data USER_ID=$(id -u)
#   docker compose -f docker/compose.yaml up --build --detach
#   docker compose -f docker/compose.yaml run --rm submit \
#       jobs/filter_corpus.py /data/crawl /data/filtered --keep news
name: genrespark

x-node: &node
  image: genrespark
  pull_policy: never
  volumes:
    - ${DATA:?set DATA to the absolute path of the folder to mount at /data}:/data
  # Passed on from your shell where they are set.
  environment:
    - AWS_ACCESS_KEY_ID
    - AWS_SECRET_ACCESS_KEY
    - AWS_SESSION_TOKEN
    - AWS_REGION
    - AWS_ENDPOINT_URL

services:
  master:
    image: genrespark
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        USER_ID: ${USER_ID:-1000}
    command: spark-class org.apache.spark.deploy.master.Master --host master
    # Only the web page, and only to this machine: whoever reaches port 7077 can run code.
    ports:
      - 127.0.0.1:8080:8080

  worker:
    <<: *node
    command: >-
      spark-class org.apache.spark.deploy.worker.Worker spark://master:7077
      --cores ${WORKER_CORES:-4} --memory 2g --work-dir /tmp/spark-work
    depends_on: [master]
    deploy:
      replicas: ${WORKERS:-2}

  submit:
    <<: *node
    profiles: [submit]
    entrypoint:
      - tini
      - --
      - sh
      - -c
      - >-
        exec spark-submit --master spark://master:7077 --properties-file conf/cluster.conf
        --conf spark.driver.host=$$(hostname -i) "$$@"
      - submit
