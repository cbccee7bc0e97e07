// Takes BROKERS TOPIC. Prints each value of partition 0 as Sarama reads it, for ever.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/Shopify/sarama"
)

func main() {
	config := sarama.NewConfig()
	config.Version = sarama.V2_1_0_0
	consumer, err := sarama.NewConsumer([]string{os.Args[1]}, config)
	if err != nil {
		log.Fatal(err)
	}
	partition, err := consumer.ConsumePartition(os.Args[2], 0, sarama.OffsetOldest)
	if err != nil {
		log.Fatal(err)
	}
	for message := range partition.Messages() {
		fmt.Printf("%s\n", message.Value)
	}
}
