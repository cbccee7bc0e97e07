# Streams a week of earthquakes into the topic `earthquakes`, keyed by seismic network.
input:
  file:
    paths: ["${CONFIG_DIR}/../data/earthquakes.jsonl"]

pipeline:
  ordering: partition

output:
  # With no seed_brokers, this is the node that runs the pipeline.
  kafka_franz:
    topic: earthquakes
    key: ${! this.net }
