# Copies a Kinesis stream to a topic in batches, keeping each partition key in order through splits and merges.
# The region and the credentials come from AWS_REGION and the SDK's usual places.
input:
  aws_kinesis:
    streams: ["${STREAM:earthquakes}"]
    endpoint: ${KINESIS_ENDPOINT:}
    dynamodb:
      table: ${STREAM:earthquakes}-checkpoints
      create: true
      endpoint: ${DYNAMODB_ENDPOINT:}

output:
  kafka_franz:
    seed_brokers: ["${BROKERS:127.0.0.1:9092}"]
    topic: ${TOPIC:earthquakes}
    key: ${! @kinesis_partition_key }
    batching: {count: 500, period: 200ms}
