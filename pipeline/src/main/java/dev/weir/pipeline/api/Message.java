package dev.weir.pipeline.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.MappingResult;
import dev.weir.bloblang.MessageView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Content, metadata and an error flag. A message never changes: each {@code with} method returns a cheap copy that
 * shares the rest, so nobody may change an array, map or value after giving it to a message or getting it from one.
 * Content is parsed, or serialised, only when it is asked for in its other form.
 *
 * <p>Processors should derive their results from their inputs, with the {@code with} methods or {@link #combine}. That
 * carries {@linkplain Attachment attachments} along, and lets a fallback receive exactly the messages that failed.
 */
public final class Message implements MessageView {
    /** Shared by copies, so that content is parsed once. Racing threads at worst do the work twice. */
    private static final class Content {
        private static final Object JSON_NULL = new Object();

        private volatile byte @Nullable [] bytes;
        private volatile @Nullable Object value;

        static Content raw(byte[] bytes) {
            Content content = new Content();
            content.bytes = requireNonNull(bytes);
            return content;
        }

        static Content of(@Nullable Object value) {
            Content content = new Content();
            content.value = value == null ? JSON_NULL : value;
            return content;
        }

        byte[] bytes() {
            byte[] known = bytes;
            if (known == null) {
                known = Json.write(value());
                bytes = known;
            }
            return known;
        }

        @Nullable
        Object value() {
            Object known = value;
            if (known == null) {
                known = Objects.requireNonNullElse(Json.parse(requireNonNull(bytes)), JSON_NULL);
                value = known;
            }
            return known == JSON_NULL ? null : known;
        }
    }

    private record Attached(Attachment<?> key, Object value) {}

    private final Content content;
    private final Map<String, Object> metadata;
    private final @Nullable String error;
    private final List<Attached> attachments;

    private Message(Content content, Map<String, Object> metadata, @Nullable String error, List<Attached> attachments) {
        this.content = content;
        this.metadata = metadata;
        this.error = error;
        this.attachments = attachments;
    }

    public static Message of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public static Message of(byte[] bytes) {
        return of(bytes, Map.of());
    }

    /** The metadata is not copied, so it may be a view that computes its values on demand. */
    public static Message of(byte[] bytes, Map<String, Object> metadata) {
        return new Message(Content.raw(bytes), metadata, null, List.of());
    }

    /** One message that stands for several: the metadata and error of the first, and the attachments of all. */
    public static Message combine(List<Message> parts, byte[] bytes) {
        Message first = parts.get(0);
        List<Attached> all = parts.stream()
                .flatMap(part -> part.attachments.stream())
                .distinct()
                .toList();
        return new Message(Content.raw(bytes), first.metadata, first.error, all);
    }

    @Override
    public byte[] bytes() {
        return content.bytes();
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }

    /**
     * The content as one of Bloblang's values.
     *
     * @throws dev.weir.bloblang.BloblangException if it is not JSON
     */
    @Override
    public @Nullable Object structured() {
        return content.value();
    }

    /** Its values are Bloblang's. */
    @Override
    public Map<String, Object> metadata() {
        return metadata;
    }

    /** Why processing failed, or null if the message is not flagged. */
    @Override
    public @Nullable String error() {
        return error;
    }

    /** Several if this was {@linkplain #combine combined} from several messages. */
    public <T> List<T> attached(Attachment<T> key) {
        return attachments.stream()
                .filter(attached -> attached.key() == key)
                .map(attached -> key.cast(attached.value()))
                .toList();
    }

    public Message withBytes(byte[] bytes) {
        return new Message(Content.raw(bytes), metadata, error, attachments);
    }

    public Message withText(String text) {
        return withBytes(text.getBytes(UTF_8));
    }

    /** The content becomes this value as JSON, so a string is quoted. */
    public Message withStructured(@Nullable Object value) {
        return new Message(Content.of(value), metadata, error, attachments);
    }

    /** With the content and metadata that a mapping gave, which must not have deleted the message. */
    public Message withResult(MappingResult result) {
        Message mapped = withMetadata(result.metadata());
        if (!result.hasValue()) {
            return mapped;
        }
        Object value = result.value();
        return value instanceof String || value instanceof byte[]
                ? mapped.withBytes(Json.toBytes(value))
                : mapped.withStructured(value);
    }

    /** Replaces all of the metadata. The map is not copied. */
    public Message withMetadata(Map<String, Object> all) {
        return new Message(content, all, error, attachments);
    }

    public Message withMetadata(String name, Object value) {
        Map<String, Object> all = new LinkedHashMap<>(metadata);
        all.put(name, value);
        return withMetadata(Collections.unmodifiableMap(all));
    }

    /** Flags the message. It still goes on to the output, unless the config handles errors. */
    public Message withError(String reason) {
        return new Message(content, metadata, requireNonNull(reason), attachments);
    }

    public Message withoutError() {
        return new Message(content, metadata, null, attachments);
    }

    public <T> Message with(Attachment<T> key, T value) {
        List<Attached> all = new ArrayList<>(attachments.size() + 1);
        all.addAll(attachments);
        all.add(new Attached(key, value));
        return new Message(content, metadata, error, all);
    }

    @Override
    public String toString() {
        return "Message[" + text() + (error == null ? "" : ", error=" + error) + "]";
    }
}
