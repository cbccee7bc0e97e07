package dev.weir.pipeline.api;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One record of a partition. */
public final class SourceRecord<P> {
    private final P position;
    private final byte @Nullable [] key;
    private final List<Message> messages;
    private final int metadataBytes;
    private final Checkpoint.@Nullable Windows<?> writtenWindows;

    /**
     * A record at a position that only its input understands.
     *
     * @param key what {@link Ordering#KEY} orders by; not copied
     * @param messages usually one
     */
    public SourceRecord(P position, byte @Nullable [] key, List<Message> messages) {
        this(position, key, messages, 0);
    }

    /** A record whose metadata is large enough to count against the byte budget, as headers may be. */
    public SourceRecord(P position, byte @Nullable [] key, List<Message> messages, int metadataBytes) {
        this(position, key, messages, metadataBytes, null);
    }

    private SourceRecord(
            P position,
            byte @Nullable [] key,
            List<Message> messages,
            int metadataBytes,
            Checkpoint.@Nullable Windows<?> writtenWindows) {
        this.writtenWindows = writtenWindows;
        this.metadataBytes = metadataBytes;
        this.position = position;
        this.key = key;
        this.messages = messages;
    }

    /** For a record that is read again: it stays out of the {@linkplain Checkpoint.Windows windows that it has been written in}. */
    public SourceRecord<P> withWrittenWindows(Checkpoint.Windows<?> written) {
        return new SourceRecord<>(position, key, messages, metadataBytes, written);
    }

    public Optional<Checkpoint.Windows<?>> writtenWindows() {
        return Optional.ofNullable(writtenWindows);
    }

    public P position() {
        return position;
    }

    public byte @Nullable [] key() {
        return key;
    }

    public int metadataBytes() {
        return metadataBytes;
    }

    public List<Message> messages() {
        return messages;
    }
}
