package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.util.ArrayList;
import java.util.List;

/** What becomes of a message that a processor has flagged. */
public enum ErrorHandling {
    /** It is written like any other, as in Benthos. */
    NONE,
    /** It passes the later processors, and no output writes it unless something has dealt with its error. */
    WITHHOLD,
    /** As {@link #WITHHOLD}, but it skips the later processors. */
    STRICT;

    public static ErrorHandling of(Context context) {
        return context.shared(ErrorHandling.class, () -> WITHHOLD);
    }

    /** An earlier processor may have made a batch of one message, which stays a batch unless part of it is flagged. */
    public static Processor skippingFlagged(Processor processor) {
        return batch -> {
            if (batch.stream().allMatch(message -> message.error() == null)) {
                return processor.process(batch);
            }
            List<Message> results = new ArrayList<>(batch.size());
            for (Message message : batch) {
                if (message.error() == null) {
                    processor.process(List.of(message)).forEach(results::addAll);
                } else {
                    results.add(message);
                }
            }
            return List.of(results);
        };
    }
}
