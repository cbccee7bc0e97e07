"""Takes BROKERS TOPIC. Writes the lines of stdin with kafka-python, and prints what a group reads."""
import sys

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.admin import NewTopic

brokers, topic = sys.argv[1:]
lines = sys.stdin.buffer.read().splitlines()

KafkaAdminClient(bootstrap_servers=brokers).create_topics([NewTopic(topic, 1, 1)])

producer = KafkaProducer(bootstrap_servers=brokers, acks="all", compression_type="gzip")
for receipt in [producer.send(topic, line) for line in lines]:
    receipt.get(60)

consumer = KafkaConsumer(
    topic, bootstrap_servers=brokers, group_id=topic, auto_offset_reset="earliest", consumer_timeout_ms=60000
)
for _ in lines:
    sys.stdout.buffer.write(next(consumer).value + b"\n")
consumer.commit()
consumer.close()
