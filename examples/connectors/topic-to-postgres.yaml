# Keeps the latest earthquake of each network in a table. The topic is keyed by network, so the last upsert wins.
input:
  kafka_franz:
    seed_brokers: ["${BROKERS:127.0.0.1:9092}"]
    topics: ["${TOPIC:earthquakes}"]
    consumer_group: to-postgres
    commit_period: 1s

output:
  sql_insert:
    driver: postgres
    dsn: ${DSN:postgres://postgres@127.0.0.1:5432/postgres?sslmode=disable}
    init_statement: CREATE TABLE IF NOT EXISTS latest (net text PRIMARY KEY, id text, mag real, event jsonb)
    table: latest
    columns: [net, id, mag, event]
    args_mapping: root = [this.net, this.id, this.mag, content()]
    suffix: ON CONFLICT (net) DO UPDATE SET id = excluded.id, mag = excluded.mag, event = excluded.event
    max_in_flight: 4
    batching: {count: 1000, period: 200ms}
