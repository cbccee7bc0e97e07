"""Takes BROKERS TOPIC. Writes the lines of stdin in a transaction, after one that aborts, and prints what a group reads."""
import sys

from confluent_kafka import Consumer, Producer
from confluent_kafka.admin import AdminClient, NewTopic

brokers, topic = sys.argv[1:]
lines = sys.stdin.buffer.read().splitlines()
connection = {"bootstrap.servers": brokers}

admin = AdminClient(connection)
admin.create_topics([NewTopic(topic, 1, 1)])[topic].result()

producer = Producer({**connection, "transactional.id": topic, "compression.type": "zstd"})
producer.init_transactions()
producer.begin_transaction()
producer.produce(topic, b"aborted")
producer.flush()
producer.abort_transaction()
producer.begin_transaction()
for line in lines:
    producer.produce(topic, line)
producer.commit_transaction()

consumer = Consumer({**connection, "group.id": topic, "group.protocol": "consumer", "auto.offset.reset": "earliest"})
consumer.subscribe([topic])
for _ in lines:
    sys.stdout.buffer.write(consumer.poll(60).value() + b"\n")
consumer.commit(asynchronous=False)
consumer.close()
