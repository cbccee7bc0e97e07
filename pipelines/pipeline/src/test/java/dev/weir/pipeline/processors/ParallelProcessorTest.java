package dev.weir.pipeline.processors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.ProcessingAttempt;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelProcessorTest {
    private static final List<Message> BATCH =
            IntStream.range(0, 12).mapToObj(index -> Message.of("" + index)).toList();

    private static ComponentTester testerWith(Processor child) {
        return new ComponentTester(Component.processor("child", "", Type.block(), (config, context) -> child));
    }

    @Test
    void asManyRunAtOnceAsTheCapAllowsAndTheOrderStays() throws InterruptedException {
        Phaser together = new Phaser(4);
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        try (var tester = testerWith(batch -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            together.awaitAdvanceInterruptibly(together.arrive());
            running.decrementAndGet();
            return List.of(batch);
        })) {
            assertThat(tester.processor("parallel: {cap: 4, processors: [child: {}]}")
                            .process(BATCH))
                    .containsExactly(BATCH);
        }
        assertThat(most).hasValue(4);
    }

    @Test
    void anInterruptReachesEveryChildAndWaitsForThem() throws InterruptedException {
        Thread caller = Thread.currentThread();
        AtomicInteger begun = new AtomicInteger();
        AtomicInteger ended = new AtomicInteger();
        try (var tester = testerWith(batch -> {
            try {
                if (begun.incrementAndGet() == 3) {
                    caller.interrupt();
                }
                new CountDownLatch(1).await();
                return List.of(batch);
            } finally {
                ended.incrementAndGet();
            }
        })) {
            Processor parallel = tester.processor("parallel: {cap: 3, processors: [child: {}]}");
            assertThatThrownBy(() -> parallel.process(BATCH)).isInstanceOf(InterruptedException.class);
        }
        assertThat(List.of(begun.get(), ended.get())).containsExactly(3, 3);
    }

    @Test
    void whatTheChildrenExpandCountsForTheWholeBatch() throws InterruptedException {
        ByteBudget budget = new ByteBudget(1000);
        ProcessingAttempt attempt = new ProcessingAttempt(budget);
        try (var tester = testerWith(BatchSteps.flatMapping((batch, index) -> {
            ProcessingAttempt.current().expand(100);
            return batch;
        }))) {
            assertThat(attempt.run(tester.processor("parallel: {processors: [child: {}]}"), BATCH)
                            .get(0))
                    .filteredOn(message -> message.error() != null)
                    .hasSize(2);
        }
        assertThat(List.of(attempt.expandedBytes(), budget.used())).containsOnly(1000L);
    }
}
