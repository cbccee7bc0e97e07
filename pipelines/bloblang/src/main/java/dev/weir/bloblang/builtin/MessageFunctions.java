package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.CallSite;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.MetadataDraft;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Values;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class MessageFunctions {
    private MessageFunctions() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Messages");
        Param key = Param.string("key").or("");
        s.add("tracing_id", "The id of no trace, as in Benthos without a tracer.")
                .example("tracing_id().length()", "32")
                .function((frame, args) -> "0".repeat(32));
        s.add("tracing_span", "Null, since Weir has no tracer.")
                .example("tracing_span()", "null")
                .function((frame, args) -> null);
        s.add("content", "The raw bytes of the message.")
                .example("content().string()", "'{\\'id\\':\\'ak1\\',\\'mag\\':2.50}'")
                .function((frame, args) -> frame.messageBytes());
        s.add(
                        "json",
                        "The value at a dotted path of the message, whatever `this` is.",
                        Param.string("path").or(""))
                .example("json('mag')", "2.50")
                .compiled(MessageFunctions::json);
        s.add(
                        "metadata",
                        "A metadata value of the incoming message, or all of them. In a mutation it sees earlier assignments.",
                        key)
                .example("metadata('partition')", "3")
                .function((frame, args) -> typed(frame.messageMetadata(), args.string(0)));
        s.add("meta", "As `metadata`, but as strings, and null for an empty one.", key)
                .example("meta('partition')", "'3'")
                .compiled(call -> new Meta(call, false));
        s.add("root_meta", "As `meta`, but sees the mapping's own assignments.", key)
                .example("root_meta('topic')", "'quakes'")
                .function((frame, args) -> text(frame.metadata().current(), args.string(0)));
        s.add("error", "Why the message is flagged, or null.")
                .example("[error(), error().from(1)]", "[null,'no depth']")
                .function((frame, args) -> frame.batch().error(frame.index()));
        s.add("errored", "Whether the message is flagged.")
                .example("[errored(), errored().from(1)]", "[false,true]")
                .function((frame, args) -> frame.batch().error(frame.index()) != null);
        Map.of("label", "'check'", "name", "'mapping'", "path", "'pipeline.processors.0'").entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(part -> s.add(
                                "error_source_" + part.getKey(),
                                "The " + part.getKey() + " of the processor that flagged the message, or null.")
                        .example("error_source_" + part.getKey() + "().from(1)", part.getValue())
                        .function((frame, args) ->
                                frame.batch().errorSource(frame.index()).get(part.getKey())));
        s.alias("error_source_type", "error_source_name");
        s.add("batch_index", "The message's place in its batch, from 0.")
                .example("batch_index().from_all()", "[0,1]")
                .function((frame, args) -> (long) frame.index());
        s.add("batch_size", "The number of messages in the batch.")
                .example("batch_size()", "2")
                .function((frame, args) -> (long) frame.batch().size());
        return s;
    }

    /** Interpolated, an empty value stays empty. Benthos's "null" would give all records without a key the same one. */
    private record Meta(CallSite call, boolean keepsEmpty) implements Expr {
        @Override
        public @Nullable Object eval(EvaluationFrame frame, @Nullable Object self) {
            String key = call.args(frame, self).string(0);
            Map<String, Object> metadata = frame.messageMetadata();
            Object text = text(metadata, key);
            return text == null && keepsEmpty && metadata.containsKey(key) ? "" : text;
        }

        @Override
        public Expr interpolated() {
            return new Meta(call, true);
        }
    }

    private static Expr json(CallSite call) {
        CallArguments constants = call.constantArgs();
        FieldPath fixed = constants == null ? null : pathOf(constants.string(0));
        return (frame, self) -> {
            FieldPath path =
                    fixed != null ? fixed : pathOf(call.args(frame, self).string(0));
            return frame.messageField(path);
        };
    }

    private static FieldPath pathOf(String dotted) {
        return dotted.isEmpty() ? FieldPath.EMPTY : FieldPath.parse(dotted);
    }

    private static @Nullable Object typed(Map<String, Object> metadata, String key) {
        return key.isEmpty() ? MetadataDraft.objectOf(metadata) : MetadataDraft.valueOf(metadata.get(key));
    }

    private static @Nullable Object text(Map<String, Object> metadata, String key) {
        if (key.isEmpty()) {
            Map<String, Object> all = new HashMap<>(metadata);
            all.replaceAll((name, value) -> Values.toText(value));
            return MemoryBudget.current().charged(all);
        }
        Object value = metadata.get(key);
        String text = value == null ? "" : Values.toText(value);
        return text.isEmpty() ? null : MemoryBudget.current().charged(text);
    }
}
