// Takes BROKERS TOPIC. Prints each value as kafkajs reads it, for ever.
const { Kafka, logLevel } = require("kafkajs");

async function main(brokers, topic) {
  const kafka = new Kafka({ brokers: [brokers], logLevel: logLevel.NOTHING });
  const consumer = kafka.consumer({ groupId: `${topic}-kafkajs`, maxWaitTimeInMs: 500 });
  await consumer.subscribe({ topic, fromBeginning: true });
  await consumer.run({ eachMessage: async ({ message }) => console.log(`${message.value ?? ""}`) });
}

main(...process.argv.slice(2));
