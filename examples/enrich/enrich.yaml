# Asks a service for the name of each earthquake's network, remembers the answers, and upserts the result into PostgreSQL.
# Start networks.yaml first. Running this again changes no row.
input:
  file:
    paths: ["${CONFIG_DIR}/../data/earthquakes.jsonl"]

pipeline:
  partitioning: ${! this.id }
  processors:
    - branch:
        request_map: root = this.net
        processors:
          - cached:
              cache: networks
              key: ${! content() }
              processors:
                - http:
                    url: http://${NETWORKS:127.0.0.1:4196}/networks/${! content().escape_url_query() }
                    verb: GET
        result_map: root.network = this.name

cache_resources:
  - label: networks
    memory: {default_ttl: 10m}

output:
  sql_insert:
    driver: postgres
    dsn: ${DSN:postgres://postgres@127.0.0.1:5432/postgres?sslmode=disable}
    init_statement: CREATE TABLE IF NOT EXISTS earthquakes (id text PRIMARY KEY, mag real, network text)
    table: earthquakes
    columns: [id, mag, network]
    args_mapping: root = [this.id, this.mag, this.network]
    suffix: ON CONFLICT (id) DO UPDATE SET mag = excluded.mag, network = excluded.network
    max_in_flight: 4
    batching: {count: 500, period: 200ms}
