package dev.weir.lag.kafka;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Kafka's client remembers leaders, and would go on asking that of a topic deleted during a look until its time is up. */
final class DeletedTopics {
    private static final int DOUBT_MILLIS = 500;

    private final Admin admin;
    private final Set<String> found = new HashSet<>();

    DeletedTopics(Admin admin) {
        this.admin = admin;
    }

    /** Waits for a call about the topic. Returns false, with the call unfinished, if the topic turns out to be gone. */
    boolean awaitUnlessDeleted(String topic, KafkaFuture<?> call) {
        while (!found.contains(topic) && !endsSoon(call)) {
            var described = admin.describeTopics(List.of(topic), new DescribeTopicsOptions().timeoutMs(DOUBT_MILLIS));
            if (AdminResult.of(described.allTopicNames()).failure() instanceof UnknownTopicOrPartitionException) {
                found.add(topic);
            }
        }
        return !found.contains(topic);
    }

    private static boolean endsSoon(KafkaFuture<?> call) {
        try {
            call.get(DOUBT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } catch (ExecutionException | TimeoutException failedOrLate) {
            // Whoever made the call reads its outcome.
        }
        return call.isDone();
    }
}
