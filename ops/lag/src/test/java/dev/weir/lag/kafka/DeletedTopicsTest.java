package dev.weir.lag.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsResult;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.internals.KafkaFutureImpl;
import org.junit.jupiter.api.Test;

class DeletedTopicsTest {
    private final KafkaFutureImpl<Long> offset = new KafkaFutureImpl<>();

    private static DeletedTopics describedAs(RuntimeException failure, Runnable onDescribe) {
        KafkaFutureImpl<TopicDescription> described = new KafkaFutureImpl<>();
        described.completeExceptionally(failure);
        return new DeletedTopics((Admin) Proxy.newProxyInstance(
                Admin.class.getClassLoader(), new Class<?>[] {Admin.class}, (self, method, arguments) -> {
                    onDescribe.run();
                    return new DescribeTopicsResult(null, Map.of("orders", described)) {};
                }));
    }

    @Test
    void theOffsetsOfADeletedTopicAreNotWaitedFor() {
        assertThat(describedAs(new UnknownTopicOrPartitionException(), () -> {}).awaitUnlessDeleted("orders", offset))
                .isFalse();
    }

    @Test
    void aTopicThatCannotBeDescribedIsNotTakenForDeleted() {
        assertThat(describedAs(new TimeoutException(), () -> offset.complete(5L))
                        .awaitUnlessDeleted("orders", offset))
                .isTrue();
    }
}
