package dev.weir.connectors.redis;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The four outputs, which differ only in their commands. */
final class RedisOutputs {
    private static final Field<Interpolation> KEY = Field.required("key", Type.interpolation(), "The key to write to.");
    private static final Field<String> PUSH =
            Field.withDefault("command", Type.choice("rpush", "lpush"), "rpush", "The end to add to.");
    private static final Field<Interpolation> CHANNEL =
            Field.required("channel", Type.interpolation(), "The channel to publish to.");
    private static final Field<Interpolation> STREAM =
            Field.required("stream", Type.interpolation(), "The stream to add to.");
    private static final Field<Interpolation> ID =
            Field.withDefault("id", Type.interpolation(), "*", "The entry's id. With `*` the server chooses.");
    private static final Field<Integer> MAX_LENGTH = Field.withDefault(
            "max_length", Type.integer(0), "0", "Trim the stream to about this many entries; 0 means never.");
    private static final Field<MetadataFilter> METADATA = Field.withDefault(
            "metadata", MetadataFilter.EXCLUDING, "{}", "The metadata that becomes further fields of the entry.");
    private static final Field<Boolean> WALK_METADATA =
            Field.withDefault("walk_metadata", Type.bool(), "false", "Set a field for each piece of metadata.");
    private static final Field<Boolean> WALK_JSON = Field.withDefault(
            "walk_json_object",
            Type.bool(),
            "false",
            "Set a field for each of the message's own. These replace those from metadata.");
    private static final Field<Map<String, Interpolation>> FIELDS = Field.withDefault(
            "fields", Type.mapOf(Type.interpolation()), "{}", "Fields to set. These replace all others.");

    static final Component LIST = Component.output(
            "redis_list",
            "Pushes messages onto a Redis list.",
            fields(KEY, PUSH),
            (config, context) -> new RedisOutput(
                    config,
                    isConstant(config, KEY),
                    (batch, index) -> RedisCommand.on(
                                    config.get(PUSH), config.get(KEY).bytes(batch, index))
                            .add(batch.get(index).bytes())));

    static final Component PUBSUB = Component.output(
            "redis_pubsub",
            "Publishes to a Redis channel. Only those who are subscribed at that moment get a message.",
            fields(CHANNEL),
            (config, context) -> new RedisOutput(
                    config,
                    isConstant(config, CHANNEL),
                    (batch, index) -> RedisCommand.on(
                                    "PUBLISH", config.get(CHANNEL).bytes(batch, index))
                            .add(batch.get(index).bytes())));

    static final Component STREAMS = Component.output(
            "redis_streams",
            "Adds messages to a Redis stream.",
            fields(STREAM, ID, RedisStreamsInput.BODY_KEY, MAX_LENGTH, METADATA),
            (config, context) -> new RedisOutput(
                    config,
                    isConstant(config, STREAM) && isConstant(config, ID),
                    (batch, index) -> xadd(config, batch, index)));

    static final Component HASH = Component.output(
            "redis_hash",
            "Sets fields of a Redis hash.",
            fields(KEY, WALK_METADATA, WALK_JSON, FIELDS).convert(config -> {
                if (!config.get(WALK_METADATA)
                        && !config.get(WALK_JSON)
                        && config.get(FIELDS).isEmpty()) {
                    throw new IllegalArgumentException(
                            "set at least one of fields, walk_metadata and walk_json_object");
                }
                return config;
            }),
            (config, context) ->
                    new RedisOutput(config, isConstant(config, KEY), (batch, index) -> hset(config, batch, index)));

    private RedisOutputs() {}

    private static Type<Config> fields(Field<?>... own) {
        return RedisFields.with(Stream.concat(Stream.of(own), Stream.of(RedisOutput.MAX_IN_FLIGHT, BatchPolicy.FIELD))
                .toArray(Field<?>[]::new));
    }

    private static boolean isConstant(Config config, Field<Interpolation> field) {
        return config.get(field).constant().isPresent();
    }

    private static RedisCommand xadd(Config config, List<Message> batch, int index) {
        RedisCommand command = RedisCommand.on("XADD", config.get(STREAM).bytes(batch, index));
        if (config.get(MAX_LENGTH) > 0) {
            command.add("MAXLEN").add("~").add(config.get(MAX_LENGTH));
        }
        String bodyKey = config.get(RedisStreamsInput.BODY_KEY);
        command.add(config.get(ID).bytes(batch, index))
                .add(bodyKey)
                .add(batch.get(index).bytes());
        config.get(METADATA).forEach(batch.get(index), (name, value) -> {
            if (!name.equals(bodyKey)) {
                command.add(name).add(value);
            }
        });
        return command;
    }

    private static RedisCommand hset(Config config, List<Message> batch, int index) {
        Message message = batch.get(index);
        Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
        if (config.get(WALK_METADATA)) {
            MetadataFilter.ALL.forEach(message, fields::put);
        }
        if (config.get(WALK_JSON)) {
            if (!(message.structured() instanceof Map<?, ?> object)) {
                throw new IllegalArgumentException("walk_json_object needs a message that is a JSON object");
            }
            fields.putAll(object);
        }
        config.get(FIELDS).forEach((name, value) -> fields.put(name, value.bytes(batch, index)));
        if (fields.isEmpty()) {
            throw new IllegalArgumentException("the message gives no field to set");
        }
        RedisCommand command = RedisCommand.on("HSET", config.get(KEY).bytes(batch, index));
        fields.forEach((name, value) -> command.add(name).add(value));
        return command;
    }
}
