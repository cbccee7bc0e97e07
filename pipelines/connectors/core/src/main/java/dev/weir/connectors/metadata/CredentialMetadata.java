package dev.weir.connectors.metadata;

import dev.weir.pipeline.api.Attachment;
import dev.weir.pipeline.api.Message;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The metadata with which a sender proved who it is. Mappings can read it, but an output copies it only on request. It
 * is known by name and value, so a cookie cannot hide the value that a mapping has since put under the same name.
 */
public final class CredentialMetadata {
    private static final Attachment<CredentialMetadata> KEY = Attachment.of(CredentialMetadata.class);

    private final Set<Map.Entry<String, String>> entries = new HashSet<>();

    public CredentialMetadata(Map<String, String> byName) {
        byName.forEach((name, value) -> entries.add(Map.entry(spelledPlainly(name), value)));
    }

    /** Marks this metadata on the message, and on all that is derived from it. */
    public Message mark(Message message) {
        return entries.isEmpty() ? message : message.with(KEY, this);
    }

    public static boolean include(Message message, String name, Object value) {
        return value instanceof String text
                && message.attached(KEY).stream()
                        .anyMatch(marked -> marked.entries.contains(Map.entry(spelledPlainly(name), text)));
    }

    /** A mapping that changes the case or the dashes of every name has not asked for a credential. */
    private static String spelledPlainly(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
