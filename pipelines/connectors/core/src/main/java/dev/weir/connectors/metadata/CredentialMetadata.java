package dev.weir.connectors.metadata;

import dev.weir.pipeline.api.Attachment;
import dev.weir.pipeline.api.Message;
import java.util.Map;

/**
 * The metadata with which a sender proved who it is. Mappings can read it, but an output copies it only on request. It
 * is known by name and value, so a cookie cannot hide the value that a mapping has since put under the same name.
 */
public final class CredentialMetadata {
    private static final Attachment<CredentialMetadata> KEY = Attachment.of(CredentialMetadata.class);

    private final Map<String, String> byName;

    public CredentialMetadata(Map<String, String> byName) {
        this.byName = Map.copyOf(byName);
    }

    /** Marks this metadata on the message, and on all that is derived from it. */
    public Message mark(Message message) {
        return byName.isEmpty() ? message : message.with(KEY, this);
    }

    static boolean include(Message message, String name, Object value) {
        return value instanceof String
                && message.attached(KEY).stream().anyMatch(marked -> value.equals(marked.byName.get(name)));
    }
}
