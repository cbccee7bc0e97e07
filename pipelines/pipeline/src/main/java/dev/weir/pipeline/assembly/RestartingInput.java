package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Partition;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** An input that is built anew each time it has ended and all that it read is written. */
final class RestartingInput implements Input {
    /** Keeps an input that ends at once from taking a whole core. */
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Supplier<Input> factory;
    private final InputPolicy policy;
    private volatile Input current;

    RestartingInput(Supplier<Input> factory) {
        this.factory = factory;
        this.current = factory.get();
        this.policy = current.policy();
    }

    @Override
    public InputPolicy policy() {
        return policy;
    }

    @Override
    public void run(Intake intake) throws Exception {
        while (true) {
            Round round = new Round(intake);
            current.run(round);
            if (intake.isStopping()) {
                return;
            }
            round.awaitWritten();
            current.close();
            if (round.submitted.get() == 0) {
                intake.awaitRoom(PAUSE);
            }
            current = factory.get();
        }
    }

    @Override
    public void close() throws IOException {
        current.close();
    }

    /** Follows what one instance of the input sends. */
    private static final class Round implements Intake {
        private final Intake intake;
        private final List<Partition<?>> opened = new CopyOnWriteArrayList<>();
        private final AtomicLong submitted = new AtomicLong();
        private final AtomicLong unsettled = new AtomicLong(1);
        private final CompletableFuture<Void> settled = new CompletableFuture<>();

        Round(Intake intake) {
            this.intake = intake;
        }

        void awaitWritten() throws InterruptedException, ExecutionException {
            intake.blockedOnAcknowledgements();
            settleOne();
            settled.get();
            for (Partition<?> partition : opened) {
                partition.finish().get();
            }
        }

        private void settleOne() {
            if (unsettled.decrementAndGet() == 0) {
                settled.complete(null);
            }
        }

        @Override
        public CompletableFuture<Void> submit(List<Message> batch) throws InterruptedException {
            CompletableFuture<Void> written = intake.submit(batch);
            submitted.incrementAndGet();
            unsettled.incrementAndGet();
            var unused = written.whenComplete((value, failure) -> settleOne());
            return written;
        }

        @Override
        public <P> Partition<P> open(String name) {
            Partition<P> partition = intake.open(name);
            opened.add(partition);
            return partition;
        }

        @Override
        public void connected() {
            intake.connected();
        }

        @Override
        public void disconnected(Throwable cause) {
            intake.disconnected(cause);
        }

        @Override
        public void awaitRoom(Duration timeout) throws InterruptedException {
            intake.awaitRoom(timeout);
        }

        @Override
        public void blockedOnAcknowledgements() {
            intake.blockedOnAcknowledgements();
        }

        @Override
        public boolean isStopping() {
            return intake.isStopping();
        }
    }
}
