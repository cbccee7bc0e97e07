package dev.weir.pipeline.api;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.MappingResult;
import dev.weir.bloblang.MessageView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    /**
     * @param source the {@code name}, {@code label} and {@code path} of the processor that failed, once they are known
     * @param checked the config has looked at the error and let the message go on
     */
    private record Flag(String reason, Map<String, String> source, boolean checked) {}

    private record Attached(Attachment<?> key, Object value) {}

    private final MessageContent content;
    private final Map<String, Object> metadata;
    private final @Nullable Flag error;
    private final List<Attached> attachments;

    private Message(
            MessageContent content, Map<String, Object> metadata, @Nullable Flag error, List<Attached> attachments) {
        this.content = content;
        this.metadata = metadata;
        this.error = error;
        this.attachments = attachments;
    }

    public static Message of(String text) {
        return of(Json.toBytes(text));
    }

    public static Message of(byte[] bytes) {
        return of(bytes, Map.of());
    }

    /** The metadata is not copied, so it may be a view that computes its values on demand. */
    public static Message of(byte[] bytes, Map<String, Object> metadata) {
        return new Message(MessageContent.raw(bytes), metadata, null, List.of());
    }

    /**
     * One message that stands for several: the metadata of the first, and the attachments of all. It is flagged if the
     * first is, or if any has an error that nothing has checked.
     */
    public static Message combine(List<Message> parts, byte[] bytes) {
        Message first = parts.get(0);
        List<Attached> all = parts.stream()
                .flatMap(part -> part.attachments.stream())
                .distinct()
                .toList();
        Message failed =
                parts.stream().filter(Message::hasUncheckedError).findFirst().orElse(first);
        return new Message(MessageContent.raw(bytes), first.metadata, failed.error, all);
    }

    @Override
    public byte[] bytes() {
        return content.bytes();
    }

    public String text() {
        return Json.toText(bytes());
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
        return error == null ? null : error.reason();
    }

    /** Whether it is flagged, and nothing in the config has dealt with that. */
    @Internal
    public boolean hasUncheckedError() {
        return error != null && !error.checked();
    }

    /** Empty if the message is not flagged, or has not yet left the processor that flagged it. */
    @Internal
    @Override
    public Map<String, String> errorSource() {
        return error == null ? Map.of() : error.source();
    }

    /** The heap that its content takes now, unless it shares that with the other. */
    @Internal
    public long weightBeyond(Message other) {
        return content == other.content ? 0 : content.weight();
    }

    /** Serialises the content, and returns the bytes of heap that it then cannot do without. */
    @Internal
    public long compact() {
        return content.compact();
    }

    /** Several if this was {@linkplain #combine combined} from several messages. */
    public <T> List<T> attached(Attachment<T> key) {
        return attachments.stream()
                .filter(attached -> attached.key() == key)
                .map(attached -> key.cast(attached.value()))
                .toList();
    }

    public Message withBytes(byte[] bytes) {
        return new Message(MessageContent.raw(bytes), metadata, error, attachments);
    }

    public Message withText(String text) {
        return withBytes(Json.toBytes(text));
    }

    /** The content becomes this value as JSON, so a string is quoted. */
    public Message withStructured(@Nullable Object value) {
        return new Message(MessageContent.of(value), metadata, error, attachments);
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

    /** Flags the message. By default no output then writes it, unless the config deals with the error. */
    public Message withError(String reason) {
        return withError(reason, Map.of());
    }

    @Internal
    public Message withError(String reason, Map<String, String> source) {
        return new Message(content, metadata, new Flag(requireNonNull(reason), source, false), attachments);
    }

    /** With the other's flag in place of its own, or with none if the other has none. */
    @Internal
    public Message withErrorOf(Message other) {
        return new Message(content, metadata, other.error, attachments);
    }

    /** The batch as a check of its errors leaves it: what is flagged stays so, and may be written. */
    @Internal
    public static List<Message> withErrorsChecked(List<Message> batch) {
        if (batch.stream().noneMatch(Message::hasUncheckedError)) {
            return batch;
        }
        return batch.stream().map(Message::withErrorChecked).toList();
    }

    private Message withErrorChecked() {
        return error == null
                ? this
                : new Message(content, metadata, new Flag(error.reason(), error.source(), true), attachments);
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
        return "Message[" + text() + (error == null ? "" : ", error=" + error.reason()) + "]";
    }
}
