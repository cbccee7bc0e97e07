package dev.weir.broker.produce;

import dev.weir.broker.transaction.link.EnrolmentRequest;
import dev.weir.broker.transaction.link.EnrolmentResult;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.PartitionId;
import dev.weir.log.batch.BatchRejection;
import dev.weir.log.loop.Loop;
import dev.weir.log.transaction.ProducerIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * The transaction of one Produce request. The coordinator is asked only if some partition does not know it already,
 * and then about all the request's partitions together, so that adding them takes one sync.
 */
final class RequestEnrolment {
    private static final int FIRST_VERSION_WITH_ABORTABLE = 11;
    private static final int FIRST_VERSION_THAT_ADDS = 12;

    private final TransactionEnroller enroller;
    private final String transactionalId;
    private final ProducerIdentity producer;
    private final short version;
    private final List<PartitionId> partitions = new ArrayList<>();
    private final AtomicBoolean asked = new AtomicBoolean();
    private final CompletableFuture<EnrolmentResult> answer = new CompletableFuture<>();

    RequestEnrolment(TransactionEnroller enroller, String transactionalId, ProducerIdentity producer, short version) {
        this.enroller = enroller;
        this.transactionalId = transactionalId;
        this.producer = producer;
        this.version = version;
    }

    ProducerIdentity producer() {
        return producer;
    }

    /** Call it before any part of the request goes to its lane. */
    void include(PartitionId partition) {
        partitions.add(partition);
    }

    /** Callable from any thread. The action runs on the given loop, and never inside this call. */
    @SuppressWarnings("FutureReturnValueIgnored") // Queuing a task cannot fail.
    void whenAnswered(Loop loop, Consumer<EnrolmentResult> action) {
        answer.thenAccept(enrolled -> loop.execute(() -> action.accept(enrolled)));
        if (!asked.getAndSet(true)) {
            boolean adds = version >= FIRST_VERSION_THAT_ADDS;
            enroller.enrol(
                    new EnrolmentRequest(
                            transactionalId, producer, TransactionParticipants.ofPartitions(partitions), adds),
                    answer::complete);
        }
    }

    /** Returns null if the answer lets the partition take its batch. */
    @Nullable
    BatchRejection rejectionOf(EnrolmentResult enrolled, PartitionId partition) {
        if (enrolled.isWorthRetrying()) {
            // Of the errors that every client retries in a Produce, this is the one that Kafka picks.
            return BatchRejection.of(
                    Errors.NOT_ENOUGH_REPLICAS,
                    "The transaction's coordinator answered " + enrolled.error().name());
        }
        Errors error = enrolled.errorForWriteTo(
                TransactionParticipants.ofPartitions(List.of(partition)), version >= FIRST_VERSION_WITH_ABORTABLE);
        if (error == Errors.NONE) {
            return null;
        }
        return BatchRejection.of(
                error,
                enrolled.error() == Errors.NONE ? "The partition was not added to the transaction" : error.message());
    }
}
