package dev.weir.connectors.redis;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.util.KeyValue;

/** Runs a command for each message, which becomes the reply. */
final class RedisProcessor implements Processor {
    private static final Field<Optional<Interpolation>> COMMAND =
            Field.optional("command", Type.interpolation(), "Such as `incrby`.");
    private static final Field<Optional<Mapping>> ARGS =
            Field.optional("args_mapping", Type.mapping(), "Gives the command's arguments, as an array.");
    private static final Field<Optional<String>> OPERATOR = Field.optional(
            "operator",
            Type.choice("keys", "scard", "sadd", "incrby"),
            "The older form of `command`. `sadd` and `incrby` take the message as their value.");
    private static final Field<Optional<Interpolation>> KEY =
            Field.optional("key", Type.interpolation(), "The key for `operator`.");
    private static final Field<Integer> RETRIES = Field.withDefault(
            "retries",
            Type.integer(0),
            "3",
            "How often a command is sent again while the server is out of reach. It may then run twice.");
    private static final Field<Duration> RETRY_PERIOD =
            Field.withDefault("retry_period", Type.duration(), "500ms", "The wait before each retry.");

    static final Component COMPONENT = Component.processor(
            "redis",
            "Runs a Redis command for each message, and replaces the message with the reply. A nil reply flags it.",
            RedisFields.with(COMMAND, ARGS, OPERATOR, KEY, RETRIES, RETRY_PERIOD)
                    .convert(RedisProcessor::checked),
            (config, context) -> new RedisProcessor(config, context));

    private final Config config;
    private final Context context;
    private final RedisServers servers;
    private final RedisRetries retries;

    private RedisProcessor(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.servers = new RedisServers(config, true);
        this.retries = new RedisRetries(
                config.get(RETRIES), config.get(RETRY_PERIOD), config.get(RETRY_PERIOD), Duration.ZERO);
    }

    private static Config checked(Config config) {
        boolean hasCommand = config.get(COMMAND).isPresent();
        if (hasCommand == config.get(OPERATOR).isPresent()
                || (hasCommand ? config.get(ARGS) : config.get(KEY)).isEmpty()) {
            throw new IllegalArgumentException("set either command and args_mapping, or operator and key");
        }
        return config;
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<Message> results = new ArrayList<>(batch.size());
        for (int index = 0; index < batch.size(); index++) {
            Message message = batch.get(index);
            try {
                RedisCommand command = commandFor(batch, index);
                Object reply = retries.call(() -> servers.call(command));
                // Configs test for these words, which are those of Go's client.
                results.add(reply == null ? message.withError("redis: nil") : message.withStructured(valueOf(reply)));
            } catch (IOException | RuntimeException e) {
                results.add(message.withError(context.describe(e)));
            }
        }
        return List.of(results);
    }

    @Override
    public void close() {
        try {
            servers.close();
        } catch (IOException e) {
            context.logger().debug("Closing failed: {}", context.describe(e));
        }
    }

    private RedisCommand commandFor(List<Message> batch, int index) {
        if (config.get(OPERATOR).isPresent()) {
            String operator = config.get(OPERATOR).orElseThrow();
            RedisCommand command =
                    RedisCommand.on(operator, config.get(KEY).orElseThrow().bytes(batch, index));
            return operator.equals("sadd") || operator.equals("incrby")
                    ? command.add(batch.get(index).bytes())
                    : command;
        }
        if (!(config.get(ARGS).orElseThrow().query(batch, index) instanceof List<?> arguments)) {
            throw new IllegalArgumentException("args_mapping must give an array");
        }
        String name = config.get(COMMAND).orElseThrow().text(batch, index);
        if (arguments.isEmpty()) {
            return new RedisCommand(name, new byte[0]);
        }
        // If the first is not the key, a cluster says which node to ask instead.
        return RedisCommand.on(name, RedisCommand.bytesOf(arguments.get(0)))
                .addAll(arguments.subList(1, arguments.size()));
    }

    private static @Nullable Object valueOf(@Nullable Object reply) {
        if (reply instanceof byte[] bytes) {
            return Json.toText(bytes);
        } else if (reply instanceof Exception error) {
            throw new IllegalArgumentException(error.getMessage());
        } else if (!(reply instanceof List<?> list)) {
            return reply instanceof BigInteger number ? number.toString() : reply;
        } else if (isMap(list)) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            for (Object element : list) {
                Map.Entry<?, ?> entry = (Map.Entry<?, ?>) element;
                map.put(Json.toText(entry.getKey()), valueOf(entry.getValue()));
            }
            return map;
        } else {
            return list.stream().<@Nullable Object>map(RedisProcessor::valueOf).toList();
        }
    }

    /** Jedis gives a map as a list of pairs, and an empty map as the one list that cannot be changed. */
    private static boolean isMap(List<?> list) {
        return list.isEmpty() ? !(list instanceof ArrayList) : list.get(0) instanceof KeyValue;
    }
}
