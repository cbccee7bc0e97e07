# Archives a topic of registry Avro in S3, as Parquet files whose columns follow from the records' schemas.
# The region and the credentials come from AWS_REGION and the SDK's usual places.
input:
  kafka_franz:
    seed_brokers: ["${BROKERS:127.0.0.1:9092}"]
    topics: ["${TOPIC:orders}"]
    consumer_group: to-parquet

pipeline:
  processors:
    - schema_registry_decode:
        url: ${REGISTRY:http://127.0.0.1:9644/registry}
        avro:
          raw_unions: true
          preserve_logical_types: true
          store_schema_metadata: schema

output:
  aws_s3:
    bucket: ${BUCKET:orders}
    endpoint: ${S3_ENDPOINT:}
    force_path_style_urls: true
    # Named after its first record. After a crash another batch may start with it, and must not replace this one.
    path: ${! @kafka_topic }/${! @kafka_partition }-${! "%020d".format(@kafka_offset) }-${! uuid_v4() }.parquet
    max_in_flight: 2
    batching:
      count: 50000
      period: ${PERIOD:1m}
      processors:
        - parquet_encode: {schema_metadata: schema, default_compression: zstd}
