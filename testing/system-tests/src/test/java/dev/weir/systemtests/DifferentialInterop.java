package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends the same seeded operations to Weir and to Apache Kafka, and compares every answer. Weir alone is also killed
 * along the way, which must not show.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DifferentialInterop {
    private static final int SEEDS = Integer.getInteger("differential.seeds", 5);
    private static final int STEPS = 600;

    private BrokerProcess weir;
    private BrokerProcess kafka;

    @BeforeAll
    void startBoth(@TempDir Path weirDirectory, @TempDir Path kafkaDirectory) throws Exception {
        weir = WeirProcess.serve(
                WeirProcess.fromClassPath(), weirDirectory, "--set", "journal_checkpoint_bytes=100000");
        kafka = ApacheKafka.prepare(kafkaDirectory, "transaction.state.log.num.partitions=1");
        weir.start();
        kafka.start();
    }

    @AfterAll
    void killBoth() {
        Stream.of(weir, kafka).filter(Objects::nonNull).forEach(BrokerProcess::close);
    }

    static LongStream seeds() {
        return LongStream.range(0, SEEDS);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aClientCannotTellThemApart(long seed) throws Exception {
        try (var toWeir = new WireSession(weir.bootstrapServers());
                var toKafka = new WireSession(kafka.bootstrapServers())) {
            RandomClient ofWeir = new RandomClient(toWeir, seed);
            RandomClient ofKafka = new RandomClient(toKafka, seed);
            List<String> history = new ArrayList<>();
            for (int step = 0; step < STEPS; step++) {
                if (step == STEPS / 2) {
                    weir.kill();
                    weir.start();
                    toWeir.reconnect();
                }
                String expected = ofKafka.step();
                assertThat(ofWeir.step())
                        .as(() -> "after\n" + String.join("\n", history))
                        .isEqualTo(expected);
                history.add(expected);
            }
            assertThat(String.join("\n", history)).contains(":COMMIT", ":ABORT", "OFFSET_OUT_OF_RANGE");
        }
    }
}
