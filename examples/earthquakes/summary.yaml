# Prints the strong earthquakes of a week: ./weir run examples/earthquakes/summary.yaml
input:
  file:
    paths: ["${CONFIG_DIR}/../data/earthquakes.jsonl"]

pipeline:
  threads: 8
  # Each seismic network's events stay in order, while different networks run in parallel.
  partitioning: ${! this.net }
  processors:
    - mapping: |
        root = if this.mag < 4.5 { deleted() } else { this.without("location", "type") }

output:
  stdout: {}
