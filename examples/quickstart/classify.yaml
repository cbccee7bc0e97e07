# Classifies each earthquake. Networks run in parallel, each network's events stay in order, and the output is batched.
# Edit this file while the node runs, and it is reloaded.
input:
  kafka_franz:
    topics: [earthquakes]
    consumer_group: quickstart
    commit_period: 1s

pipeline:
  threads: 8
  ordering: key
  processors:
    - mapping: |
        root = this.without("location", "type")
        root.class = match {
          this.mag >= 6 => "strong"
          this.mag >= 4 => "moderate"
          _ => "minor"
        }

output:
  kafka_franz:
    topic: earthquakes-classified
    key: ${! @kafka_key }
    batching:
      count: 100
      period: 200ms
