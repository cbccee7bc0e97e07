package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.metadata.AddPartitions;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.TopicChange;
import dev.weir.broker.metadata.TopicResult;
import java.util.function.BiConsumer;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsAssignment;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;

/** CreatePartitions 0-3. The reply comes once the new partitions can be used. */
record CreatePartitionsHandler(MetadataController controller, ReplicaAssignments assignments)
        implements ApiHandler<CreatePartitionsRequestData> {
    @Override
    public ApiSpec<CreatePartitionsRequestData> spec() {
        return ApiSpec.of(ApiKeys.CREATE_PARTITIONS, CreatePartitionsRequestData.class, 0, 3);
    }

    @Override
    public void handle(CreatePartitionsRequestData request, RequestExchange exchange) {
        CreatePartitionsResponseData response = new CreatePartitionsResponseData();
        BiConsumer<CreatePartitionsTopic, TopicResult> report = (asked, result) -> response.results()
                .add(new CreatePartitionsTopicResult()
                        .setName(asked.name())
                        .setErrorCode(result.error().error().code())
                        .setErrorMessage(result.error().message()));
        new TopicRequest<>(request.topics(), CreatePartitionsTopic::name)
                .run(controller, request.validateOnly(), this::check, report, () -> exchange.reply(response));
    }

    private TopicChange check(CreatePartitionsTopic topic) throws ItemRefusal {
        if (topic.assignments() == null) {
            return new AddPartitions(topic.name(), topic.count(), null);
        }
        for (CreatePartitionsAssignment assignment : topic.assignments()) {
            assignments.check(assignment.brokerIds());
        }
        return new AddPartitions(
                topic.name(),
                topic.count(),
                topic.assignments().stream()
                        .map(CreatePartitionsAssignment::brokerIds)
                        .toList());
    }
}
