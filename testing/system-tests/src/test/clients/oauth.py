"""Writes numbers by librdkafka's own OIDC login until it has re-authenticated, reads them back, and prints their count."""
import logging
import sys
import time

from confluent_kafka import Consumer, Producer, TopicPartition

brokers, topic, token_url, secret, least_seconds = sys.argv[1:]
login = {
    "bootstrap.servers": brokers,
    "security.protocol": "SASL_PLAINTEXT",
    "sasl.mechanism": "OAUTHBEARER",
    "sasl.oauthbearer.method": "oidc",
    "sasl.oauthbearer.token.endpoint.url": token_url,
    "sasl.oauthbearer.client.id": "shop",
    "sasl.oauthbearer.client.secret": secret,
}
lines = []
log = logging.Logger("librdkafka")
log.handle = lambda record: lines.append(record.getMessage())

producer = Producer({**login, "sasl.oauthbearer.scope": "brief", "enable.idempotence": True, "debug": "broker"}, logger=log)
began, count = time.monotonic(), 0
while time.monotonic() - began < float(least_seconds) or not any("UP -> REAUTH" in line for line in lines):
    assert time.monotonic() - began < 90, "\n".join(lines)
    producer.produce(topic, str(count))
    count += 1
    producer.poll(0)
    time.sleep(0.05)
assert producer.flush(60) == 0, "\n".join(lines)

consumer = Consumer({**login, "group.id": topic, "enable.auto.commit": False})
consumer.assign([TopicPartition(topic, 0, 0)])
read = [int(message.value()) for message in consumer.consume(count, 60)]
assert read == list(range(count)), read
print(count)
