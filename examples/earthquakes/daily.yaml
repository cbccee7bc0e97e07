# Sums up each day of a CSV file in one record of a topic. A row that comes twice counts once.
#
#   ./weir run examples/earthquakes/daily.yaml

input:
  csv:
    paths: ['${CONFIG_DIR}/../data/earthquakes.csv']
  processors:
    - dedupe:
        cache: seen
        key: ${! this.id }

buffer:
  system_window:
    timestamp_mapping: root = this.time
    size: 24h

pipeline:
  processors:
    # A window is one batch. Its first message becomes the summary, and the others go.
    - mapping: |
        root = if batch_index() == 0 {
          {
            "day": @window_end_timestamp.ts_sub_iso8601("P1D").ts_format("2006-01-02", "UTC"),
            "events": batch_size(),
            "strongest": json("mag").from_all().map_each(mag -> mag.number()).max()
          }
        } else { deleted() }

output:
  kafka_franz:
    seed_brokers: ['${BROKERS:127.0.0.1:9092}']
    topic: ${TOPIC:daily-quakes}
    key: ${! this.day }

cache_resources:
  - label: seen
    memory: {}
