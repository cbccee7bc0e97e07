package dev.weir.broker.offsets;

import dev.weir.broker.testing.TestBroker;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.sim.FakeArchive;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** The same suite, with every closed segment only in the store by the time that it is cut. */
class TieredDeleteRecordsTest extends DeleteRecordsTest {
    private final FakeArchive archive = new FakeArchive(ForkJoinPool.commonPool());

    @Override
    TestBroker startBroker(String... settings) {
        return TestBroker.tiered(dataDir, archive, settings);
    }

    @Override
    String[] topicSettings() {
        return new String[] {"segment.bytes=2048", "remote.storage.enable=true", "local.retention.bytes=0"};
    }

    /** The active segment, which has at most 2 KiB, is all that stays. */
    @Override
    void awaitPlacement() {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(10))
                .until(() -> broker.broker().tierUsage().values().stream()
                        .allMatch(usage -> usage.localBytes() <= 2048 && usage.backlogBytes() == 0));
    }

    @Override
    Stream<String> namesOfSegments() throws IOException {
        return Stream.concat(super.namesOfSegments(), archive.names().stream().map(ObjectName::segment));
    }
}
