// Takes BROKERS TOPIC. Writes the lines of stdin, and prints what a group reads.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/Shopify/sarama"
)

type printer struct {
	left int
	done context.CancelFunc
}

func (*printer) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (*printer) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (p *printer) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for message := range claim.Messages() {
		fmt.Printf("%s\n", message.Value)
		session.MarkMessage(message, "")
		if p.left--; p.left == 0 {
			p.done()
		}
	}
	return nil
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	brokers, topic := []string{os.Args[1]}, os.Args[2]
	config := sarama.NewConfig()
	config.Version = sarama.V2_1_0_0
	config.Producer.Return.Successes = true
	config.Producer.RequiredAcks = sarama.WaitForAll
	config.Producer.Compression = sarama.CompressionSnappy
	config.Consumer.Offsets.Initial = sarama.OffsetOldest
	// Without this it commits with OffsetCommit 1, which Kafka 4 has dropped.
	config.Consumer.Offsets.Retention = 24 * time.Hour

	admin, err := sarama.NewClusterAdmin(brokers, config)
	check(err)
	check(admin.CreateTopic(topic, &sarama.TopicDetail{NumPartitions: 1, ReplicationFactor: 1}, false))

	var messages []*sarama.ProducerMessage
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		messages = append(messages, &sarama.ProducerMessage{Topic: topic, Value: sarama.StringEncoder(lines.Text())})
	}
	producer, err := sarama.NewSyncProducer(brokers, config)
	check(err)
	check(producer.SendMessages(messages))

	group, err := sarama.NewConsumerGroup(brokers, topic, config)
	check(err)
	reading, done := context.WithCancel(context.Background())
	check(group.Consume(reading, []string{topic}, &printer{len(messages), done}))
	check(group.Close())
}
