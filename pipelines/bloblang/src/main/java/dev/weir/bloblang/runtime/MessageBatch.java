package dev.weir.bloblang.runtime;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The messages that a mapping can read, by index. */
public interface MessageBatch {
    int size();

    byte[] bytes(int index);

    @Nullable
    Object structured(int index);

    Map<String, Object> metadata(int index);

    @Nullable
    String error(int index);

    Map<String, String> errorSource(int index);

    @Nullable
    String environmentVariable(String name);
}
