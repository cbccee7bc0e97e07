package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The output {@code probe}, which any number of pipelines can share. Its messages are numbers. */
public final class ProbeSink {
    public final Queue<Message> written = new ConcurrentLinkedQueue<>();
    final Queue<Integer> batchSizes = new ConcurrentLinkedQueue<>();
    public volatile Predicate<Message> refuses = message -> false;
    volatile long writeMillis;

    public static int numberIn(Message message) {
        return Integer.parseInt(message.text());
    }

    public Component component() {
        return Component.output("probe", "", Type.block(BatchPolicy.FIELD), (config, context) -> new Output() {
            @Override
            public OutputPolicy policy() {
                return OutputPolicy.of(OutputPolicy.Order.KEPT)
                        .withMaxInFlight(4)
                        .withBatching(config.get(BatchPolicy.FIELD));
            }

            @Override
            public void write(List<Message> batch) throws PartialWriteException, InterruptedException {
                Thread.sleep(writeMillis);
                batchSizes.add(batch.size());
                for (int i = 0; i < batch.size(); i++) {
                    if (refuses.test(batch.get(i))) {
                        throw PartialWriteException.stoppedAt(i, new IOException("refused"));
                    }
                    written.add(batch.get(i));
                }
            }
        });
    }

    public void awaitCount(int count) {
        await().atMost(Topics.PATIENCE).until(() -> written.size() >= count);
    }

    void assertEachOnceInOrderOf(int count, Function<Integer, Integer> key) {
        List<Integer> numbers = written.stream().map(ProbeSink::numberIn).toList();
        assertThat(numbers).hasSize(count).doesNotHaveDuplicates();
        numbers.stream()
                .collect(Collectors.groupingBy(key))
                .values()
                .forEach(lane -> assertThat(lane).isSorted());
    }
}
