# Archives a topic in S3, as gzipped objects of up to 50,000 lines. A stop writes the last one.
# The region and the credentials come from AWS_REGION and the SDK's usual places.
input:
  kafka_franz:
    seed_brokers: ["${BROKERS:127.0.0.1:9092}"]
    topics: ["${TOPIC:earthquakes}"]
    consumer_group: to-s3

output:
  aws_s3:
    bucket: ${BUCKET:earthquakes}
    endpoint: ${S3_ENDPOINT:}
    force_path_style_urls: true
    # Named after its first record. After a crash another batch may start with it, and must not replace this one.
    path: ${! @kafka_topic }/${! @kafka_partition }-${! "%020d".format(@kafka_offset) }-${! uuid_v4() }.jsonl.gz
    max_in_flight: 2
    batching:
      count: 50000
      period: ${PERIOD:1m}
      processors:
        - archive: {format: lines}
        - compress: {algorithm: gzip}
