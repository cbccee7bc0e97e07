package dev.weir.connectors.http;

import dev.weir.pipeline.api.Attachment;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The messages that will answer one request. It travels with that request's messages. */
final class SyncResponse {
    static final Attachment<SyncResponse> KEY = Attachment.of(SyncResponse.class);

    private static final String DOC = "Adds each message to the answer to the `http_server` request that it came from.";

    static final Component OUTPUT =
            Component.output("sync_response", DOC, Type.fieldless(), (config, context) -> new Output() {
                @Override
                public OutputPolicy policy() {
                    return OutputPolicy.of(OutputPolicy.Order.KEPT);
                }

                @Override
                public void write(List<Message> batch) {
                    batch.forEach(SyncResponse::answerWith);
                }
            });

    static final Component PROCESSOR = Component.processor(
            "sync_response",
            DOC,
            Type.fieldless(),
            (config, context) -> Processor.forEach(message -> {
                answerWith(message);
                return message;
            }));

    private final Queue<Message> messages = new ConcurrentLinkedQueue<>();

    static void answerWith(Message answer) {
        answer.attached(KEY).forEach(response -> response.messages.add(answer));
    }

    List<Message> messages() {
        return List.copyOf(messages);
    }
}
