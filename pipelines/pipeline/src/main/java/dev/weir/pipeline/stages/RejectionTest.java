package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Foresees which messages an output rejects for what they are, as {@code reject_errored} does. Writing such a message
 * again cannot help, whereas processing its source again may. Called from processor threads.
 */
@FunctionalInterface
public interface RejectionTest {
    boolean rejects(List<Message> batch, int index);

    default @Nullable Message firstIn(List<Message> batch) {
        for (int i = 0; i < batch.size(); i++) {
            if (rejects(batch, i)) {
                return batch.get(i);
            }
        }
        return null;
    }
}
