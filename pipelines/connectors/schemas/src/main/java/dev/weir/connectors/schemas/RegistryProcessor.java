package dev.weir.connectors.schemas;

import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.schemas.client.RegistryFailure;
import java.util.ArrayList;
import java.util.List;

/** Converts each message with a registry's help. While the registry cannot be asked, the batch waits. */
record RegistryProcessor(Conversion conversion, Context context) implements Processor {
    private static final long FIRST_WAIT_MILLIS = 100;
    private static final long LONGEST_WAIT_MILLIS = 5000;

    interface Conversion {
        Message convert(List<Message> batch, int index);
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<Message> results = new ArrayList<>(batch.size());
        for (int i = 0; i < batch.size(); i++) {
            results.add(convert(batch, i));
        }
        return List.of(results);
    }

    private Message convert(List<Message> batch, int index) throws InterruptedException {
        for (long waitMillis = FIRST_WAIT_MILLIS; ; waitMillis = Math.min(2 * waitMillis, LONGEST_WAIT_MILLIS)) {
            try {
                return conversion.convert(batch, index);
            } catch (RuntimeException failure) {
                if (!(failure instanceof RegistryFailure call && call.isRetriable())) {
                    return batch.get(index).withError(context.describe(failure));
                }
                context.logger().warn("Messages wait for the schema registry: {}", context.describe(failure));
                Thread.sleep(waitMillis);
            }
        }
    }
}
