package dev.weir.connectors.http;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.List;

/** Sends each message, or each batch, as a request. */
record HttpClientOutput(Config config, Requester requester) implements Output {
    private static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);
    private static final Field<Boolean> PROPAGATE_RESPONSE = Field.withDefault(
            "propagate_response",
            Type.bool(),
            "false",
            "Pass each response on to the `http_server` request it came from.");

    static final Component COMPONENT = Component.output(
            "http_client",
            "Sends each message as a request. A batch's requests go one after another, and stop at the first that fails.",
            ClientFields.with(
                    MAX_IN_FLIGHT,
                    BatchPolicy.FIELD,
                    PROPAGATE_RESPONSE,
                    Field.unsupported("multipart", "Use batch_as_multipart.")),
            (config, context) ->
                    new HttpClientOutput(config, new Requester(config, context, config.get(PROPAGATE_RESPONSE))));

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(config.get(MAX_IN_FLIGHT))
                .withBatching(config.get(BatchPolicy.FIELD));
    }

    @Override
    public void write(List<Message> batch) throws IOException, InterruptedException, PartialWriteException {
        if (config.get(ClientFields.BATCH_AS_MULTIPART)) {
            requester.send(batch, -1).forEach(SyncResponse::answerWith);
            return;
        }
        for (int index = 0; index < batch.size(); index++) {
            try {
                requester.send(batch, index).forEach(SyncResponse::answerWith);
            } catch (IOException | IllegalArgumentException failure) {
                throw PartialWriteException.stoppedAt(index, failure);
            }
        }
    }
}
