package dev.weir.broker.schemas;

import dev.weir.broker.catalog.Topic;
import dev.weir.log.TopicId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The first partition of {@code _schemas}, on whichever node leads it. Callable from any thread. A call that fails says why, and may be made again. */
public interface SchemaLog {
    String TOPIC = "_schemas";

    /**
     * Whole record batches, of which the first may begin before the offset that was asked for.
     *
     * @param topic null if there is no such topic
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Page(@Nullable TopicId topic, byte[] batches, long nextOffset, long endOffset) {
        public static final Page NO_TOPIC = new Page(null, new byte[0], 0, 0);
    }

    /** As this node knows it. */
    Optional<Topic> topic();

    /** Does nothing if it exists. */
    CompletableFuture<Boolean> create();

    /** The end offset is past every append that was answered before this call. */
    CompletableFuture<Page> read(long offset);

    /** Gives false, having stored nothing, unless that topic ends at that offset. After a failure the batch may or may not be stored. */
    CompletableFuture<Boolean> append(TopicId topic, long endOffset, byte[] batch);
}
