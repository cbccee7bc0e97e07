// Takes BROKERS TOPIC. Writes the lines of stdin in a transaction, and prints what a group reads.
const { Kafka, CompressionTypes, logLevel } = require("kafkajs");
const fs = require("node:fs");

async function main(brokers, topic) {
  const lines = fs.readFileSync(0, "utf8").trimEnd().split("\n");
  const kafka = new Kafka({ brokers: [brokers], logLevel: logLevel.NOTHING });

  const admin = kafka.admin();
  await admin.connect();
  await admin.createTopics({ topics: [{ topic, numPartitions: 1 }] });
  await admin.disconnect();

  const producer = kafka.producer({ transactionalId: topic, idempotent: true, maxInFlightRequests: 1 });
  await producer.connect();
  const transaction = await producer.transaction();
  await transaction.send({ topic, compression: CompressionTypes.GZIP, messages: lines.map((value) => ({ value })) });
  await transaction.commit();
  await producer.disconnect();

  const consumer = kafka.consumer({ groupId: topic, maxWaitTimeInMs: 100 });
  await consumer.subscribe({ topic, fromBeginning: true });
  const read = [];
  await new Promise((resolve, reject) => {
    const eachMessage = async ({ message }) => read.push(message.value) === lines.length && resolve();
    consumer.run({ eachMessage }).catch(reject);
  });
  await consumer.disconnect();
  process.stdout.write(read.join("\n") + "\n");
}

main(...process.argv.slice(2));
