package dev.weir.broker.group.streams;

import dev.weir.broker.group.streams.StreamsTopology.InternalTopic;
import java.util.List;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.requests.ApiError;

/** What the coordinator says to a heartbeat, and the internal topics that are to be made in the sender's name first. */
record HeartbeatAnswer(StreamsGroupHeartbeatResponseData response, List<InternalTopic> topicsToCreate) {
    static HeartbeatAnswer refusal(ApiError error) {
        return new HeartbeatAnswer(
                new StreamsGroupHeartbeatResponseData()
                        .setErrorCode(error.error().code())
                        .setErrorMessage(error.messageWithFallback()),
                List.of());
    }
}
