package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.RestartableServer;
import dev.weir.pipeline.Pipeline;
import java.lang.management.ManagementFactory;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** What {@link InputContract} and {@link OutputContract} share. */
public abstract class ConnectorContract extends ConnectorFixture {
    protected static final String WRONG_SECRET = "n0t-the-passw0rd";

    /** The processors finish in any order, unless the key holds them back. */
    static final String KEYED = "partitioning: '${! json(\"key\") }', threads: 8, processors: [dawdle: {}]";

    /** So many large samples make 48 MB, which is 24 times this budget. */
    static final int FLOOD = 768;

    static final int LARGE_BYTES = 64 << 10;
    static final String SMALL_BUDGET = "max_bytes: 2MiB";

    ConnectorContract() {}

    /** Makes the topic, table or file that {@link #name} names. */
    protected void create() throws Exception {}

    /** The process that the component talks to, if there is one. */
    protected Optional<RestartableServer> server() {
        return Optional.empty();
    }

    /** False for a server that itself mixes up what it had stored. */
    protected boolean serverKeepsOrderThroughRestart() {
        return true;
    }

    /** A case exists only for the components that have what it needs. */
    static <T> Stream<DynamicTest> given(Optional<T> needed, ThrowingConsumer<T> test) {
        return DynamicTest.stream(needed.stream(), unused -> "holds", test);
    }

    static void assertInOrderByKey(Collection<Integer> numbers) {
        numbers.stream()
                .distinct()
                .collect(Collectors.groupingBy(n -> n % Sample.KEYS))
                .values()
                .forEach(ofOneKey -> assertThat(ofOneKey).isSorted());
    }

    /** The whole heap, since a client's own buffers are outside the pipeline's budget. */
    static long liveHeapBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    static void assertFloodIsNotInHeap(long bytesBefore) {
        assertThat(liveHeapBytes() - bytesBefore).as("growth of the heap").isLessThan((long) FLOOD * LARGE_BYTES / 2);
    }

    /** For components whose server has known words for it. */
    void assertNamesTheRefusedLogin(String failure) {}

    final void assertFailsWithoutShowingTheSecret(String yaml, Pipeline pipeline) {
        assertThat(yaml).contains(WRONG_SECRET);
        await(
                "the failure is reported",
                () -> pipeline.ended().getNow(Optional.empty()).isPresent()
                        || (pipeline.status().lastFailure().isPresent() && log().contains("WARN pipeline")));
        String status = pipeline.status().toString();
        assertNamesTheRefusedLogin(status);
        pipeline.close();
        assertThat(status + pipeline.ended().join() + log()).doesNotContain(WRONG_SECRET);
    }
}
