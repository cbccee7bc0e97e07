package dev.weir.connectors.sqs;

import dev.weir.bloblang.Json;
import dev.weir.connectors.sqs.SqsReceiver.Outcome;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Ordering;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a queue, and deletes each message once it is written. */
final class SqsInput implements Input {
    private static final Pattern WORD_START = Pattern.compile("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

    private final SqsReceiver receiver;
    private final InputPolicy policy;

    SqsInput(Config config, Context context, boolean replaysNacks) {
        var settings = new SqsReceiver.Settings(
                config.get(SqsFields.SOURCE_URL),
                config.get(SqsFields.PER_RECEIVE),
                config.get(SqsFields.WAIT_SECONDS),
                config.get(SqsFields.MAX_OUTSTANDING),
                config.get(SqsFields.MESSAGE_TIMEOUT),
                config.get(SqsFields.DELETE),
                config.get(SqsFields.RESET_VISIBILITY) ? Optional.of(0) : Optional.empty());
        this.receiver = new SqsReceiver(settings, context, config);
        this.policy = InputPolicy.DEFAULT
                .withDefaultOrdering(settings.isFifo() ? Ordering.PARTITION : Ordering.KEY)
                .withReplayedNacks(replaysNacks);
    }

    @Override
    public InputPolicy policy() {
        return policy;
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        while (!intake.isStopping()) {
            var next = receiver.next(intake);
            if (next.isPresent()) {
                submit(next.get(), intake);
            }
        }
    }

    @Override
    public void close() throws IOException {
        receiver.close();
    }

    private void submit(software.amazon.awssdk.services.sqs.model.Message received, Intake intake)
            throws InterruptedException {
        Map<String, Object> metadata = new HashMap<>();
        received.messageAttributes()
                .forEach((name, value) -> metadata.put(
                        name,
                        value.stringValue() != null
                                ? value.stringValue()
                                : value.binaryValue().asByteArray()));
        received.attributesAsStrings()
                .forEach((name, value) -> metadata.put(
                        "sqs_" + WORD_START.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT), value));
        metadata.put("sqs_message_id", received.messageId());
        metadata.put("sqs_receipt_handle", received.receiptHandle());
        String id = received.messageId();
        try {
            var unused = intake.submit(List.of(Message.of(Json.toBytes(received.body()), metadata)))
                    .whenComplete((written, failure) ->
                            receiver.settle(id, failure == null ? Outcome.WRITTEN : Outcome.UNWRITTEN));
        } catch (InterruptedException stopping) {
            receiver.settle(id, Outcome.UNWRITTEN);
            throw stopping;
        }
    }
}
