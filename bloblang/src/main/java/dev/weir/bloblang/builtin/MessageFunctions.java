package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Args;
import dev.weir.bloblang.call.Call;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.Values;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class MessageFunctions {
    private MessageFunctions() {}

    static Section section() {
        Section s = new Section("Messages");
        Param key = Param.string("key").or("");
        s.add("content", "The raw bytes of the message.")
                .function((frame, args) -> frame.batch().bytes(frame.index()));
        s.add(
                        "json",
                        "The value at a dotted path of the message, whatever `this` is.",
                        Param.string("path").or(""))
                .compiled(MessageFunctions::json);
        s.add("metadata", "A metadata value of the incoming message, or all of them.", key)
                .function((frame, args) -> typed(frame.batch().metadata(frame.index()), args.string(0)));
        s.add("meta", "As `metadata`, but as strings.", key)
                .function((frame, args) -> text(frame.batch().metadata(frame.index()), args.string(0)));
        s.add("root_meta", "As `meta`, but sees the mapping's own assignments.", key)
                .function((frame, args) -> text(frame.metadata().current(), args.string(0)));
        s.add("error", "Why the message is flagged, or null.")
                .function((frame, args) -> frame.batch().error(frame.index()));
        s.add("errored", "Whether the message is flagged.")
                .function((frame, args) -> frame.batch().error(frame.index()) != null);
        s.add("batch_index", "The message's place in its batch, from 0.")
                .function((frame, args) -> (long) frame.index());
        s.add("batch_size", "The number of messages in the batch.")
                .function((frame, args) -> (long) frame.batch().size());
        return s;
    }

    private static Expr json(Call call) {
        Args constants = call.constantArgs();
        FieldPath fixed = constants == null ? null : FieldPath.parse(constants.string(0));
        return (frame, self) -> {
            FieldPath path = fixed != null
                    ? fixed
                    : FieldPath.parse(call.args(frame, self).string(0));
            return path.get(frame.batch().structured(frame.index()));
        };
    }

    private static @Nullable Object typed(Map<String, Object> metadata, String key) {
        return key.isEmpty() ? new HashMap<>(metadata) : metadata.get(key);
    }

    private static @Nullable Object text(Map<String, Object> metadata, String key) {
        if (key.isEmpty()) {
            Map<String, Object> all = new HashMap<>(metadata);
            all.replaceAll((name, value) -> Values.toText(value));
            return all;
        }
        Object value = metadata.get(key);
        return value == null ? null : Values.toText(value);
    }
}
