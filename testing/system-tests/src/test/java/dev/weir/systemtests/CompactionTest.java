package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CompactionTest extends CompactionContract {
    private static final int KEYS = 3000;

    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(
                WeirProcess.fromClassPath(),
                directory,
                "--set",
                "log_compaction_interval_ms=20",
                "--set",
                "journal_checkpoint_bytes=100000");
    }

    @Test
    void aConsumerReachesTheEndOfALogWithNothingLeft() throws Exception {
        create(Map.of("cleanup.policy", "delete"));
        try (var producer = broker.clients().producer(Map.of())) {
            producer.send(record("=keyless", null)).get();
        }
        alter("cleanup.policy", "compact");
        await().atMost(Topics.PATIENCE)
                .untilAsserted(() -> assertThat(readFrom(0, "read_committed")).isEmpty());
    }

    @Test
    void killsDuringCompactionLoseNoLatestValueAndRepeatNoRecord() throws Exception {
        create(Map.of("segment.bytes", "20000"));
        int written = 0;
        try (var producer = broker.clients().producer(Map.of("batch.size", 2000, "reconnect.backoff.max.ms", 50))) {
            List<Future<?>> receipts = new ArrayList<>();
            for (int kills = 0; kills < 2; kills++) {
                for (int left = 10 * KEYS; left > 0; left--, written++) {
                    receipts.add(producer.send(record(written % KEYS + "=" + written, null)));
                }
                receipts.get(written - 2 * KEYS).get();
                broker.kill();
                broker.start();
            }
            for (Future<?> receipt : receipts) {
                receipt.get();
            }
        }
        List<String> latest = IntStream.range(written - KEYS, written)
                .mapToObj(n -> n + ":" + n % KEYS + "=" + n)
                .toList();
        await().atMost(Topics.PATIENCE)
                .untilAsserted(() -> assertThat(readFrom(0, "read_committed")).isEqualTo(latest));
    }
}
