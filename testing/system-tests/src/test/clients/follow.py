"""Takes BROKERS TOPIC. Prints each value of partition 0 as kafka-python reads it, for ever."""
import sys

from kafka import KafkaConsumer, TopicPartition

brokers, topic = sys.argv[1:]
consumer = KafkaConsumer(bootstrap_servers=brokers, auto_offset_reset="earliest")
consumer.assign([TopicPartition(topic, 0)])
for record in consumer:
    print((record.value or b"").decode("latin-1"), flush=True)
