package dev.weir.bench.workload;

import dev.weir.harness.Clients;
import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Confluent's Parallel Consumer, waiting for each record and then copying it at least once, as a pipeline does. Takes
 * brokers, threads and milliseconds, and runs until it is killed.
 */
public final class ParallelConsumerCopy {
    private ParallelConsumerCopy() {}

    public static void main(String[] args) {
        var clients = new Clients(args[0]);
        long waitMillis = Long.parseLong(args[2]);
        var producer = clients.producer(
                Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10, ProducerConfig.LINGER_MS_CONFIG, 1));
        ParallelStreamProcessor<byte[], byte[]> processor =
                ParallelStreamProcessor.createEosStreamProcessor(ParallelConsumerOptions.<byte[], byte[]>builder()
                        .consumer(clients.consumer(Map.of(ConsumerConfig.GROUP_ID_CONFIG, "copy")))
                        .producer(producer)
                        .ordering(ParallelConsumerOptions.ProcessingOrder.KEY)
                        .maxConcurrency(Integer.parseInt(args[1]))
                        .build());
        processor.subscribe(List.of(CopyWorkload.FROM));
        processor.pollAndProduce(context -> {
            try {
                Thread.sleep(waitMillis);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            return new ProducerRecord<>(CopyWorkload.TO, context.key(), context.value());
        });
    }
}
