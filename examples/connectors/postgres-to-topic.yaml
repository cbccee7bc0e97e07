# Copies a table to a topic, and then each change of it, in order for each row. The server needs wal_level = logical.
# examples/enrich makes such a table. When you are done, run SELECT pg_drop_replication_slot('to_topic'), or the server keeps its log for ever.
input:
  postgres_cdc:
    dsn: ${DSN:postgres://postgres@127.0.0.1:5432/postgres?sslmode=disable}
    schema: public
    tables: ["${TABLE:earthquakes}"]
    slot_name: to_topic
    stream_snapshot: true

pipeline:
  processors:
    - mapping: |
        root.operation = @operation
        root.row = this

output:
  kafka_franz:
    seed_brokers: ["${BROKERS:127.0.0.1:9092}"]
    topic: ${TOPIC:earthquake-changes}
    key: ${! this.row.id }
