package dev.weir.broker.produce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeDisk;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A full disk, as a client sees it. */
class RefusalFenceTest {
    @TempDir
    Path dataDir;

    @Test
    void whatWasQueuedBehindARefusalIsRefusedToo() {
        FakeDisk disk = new FakeDisk();
        disk.limitTo(30_000_000);
        try (TestBroker broker = TestBroker.start(dataDir, disk, "shards=1", "storage_min_free_bytes=15000000")) {
            Requests topic = Requests.forNewTopic(broker, "full", 2, "max.message.bytes=20000000");
            RawClient client = broker.connect();
            topic.send(client, 0, Batches.of("first"));

            // Behind a parked fetch, all three have arrived before the first of them starts.
            client.send(topic.fetch(Requests.at(0, 1)).setMaxWaitMs(60_000), Requests.FETCH_VERSION);
            client.send(topic.produce(1, Batches.of("x".repeat(8_000_000))), Requests.PRODUCE_VERSION);
            client.send(topic.produce(1, Batches.of("would overtake")), Requests.PRODUCE_VERSION);
            client.send(topic.produce(0, Batches.of("unrelated")), Requests.PRODUCE_VERSION);
            RawClient other = broker.connect();
            // Each round trip is a turn of the only shard, in which it also reads what is left of those three.
            IntStream.range(0, 200).forEach(turn -> topic.offsetAt(other, -1));
            topic.send(other, 0, Batches.of("wakes the fetch"));

            client.receive(FetchResponseData.class);
            assertThat(Stream.generate(() -> Requests.only(client.receive(ProduceResponseData.class)))
                            .limit(3)
                            .map(answer -> Errors.forCode(answer.errorCode())))
                    .containsExactly(Errors.KAFKA_STORAGE_ERROR, Errors.KAFKA_STORAGE_ERROR, Errors.NONE);
            assertThat(topic.send(client, 1, Batches.of("retried")).baseOffset())
                    .isZero();
        }
    }
}
