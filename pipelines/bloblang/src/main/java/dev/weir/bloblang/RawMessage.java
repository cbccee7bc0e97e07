package dev.weir.bloblang;

import java.util.Map;
import org.jspecify.annotations.Nullable;

final class RawMessage implements MessageView {
    private final byte[] content;
    private final Map<String, Object> metadata;

    RawMessage(byte[] content, Map<String, Object> metadata) {
        this.metadata = metadata;
        this.content = content;
    }

    @Override
    public byte[] bytes() {
        return content;
    }

    @Override
    public @Nullable Object structured() {
        return Json.parse(content);
    }

    @Override
    public Map<String, Object> metadata() {
        return metadata;
    }

    @Override
    public @Nullable String error() {
        return null;
    }
}
