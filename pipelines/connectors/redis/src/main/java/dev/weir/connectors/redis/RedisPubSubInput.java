package dev.weir.connectors.redis;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisException;

/** Subscribes to channels. It reads its socket only while the pipeline has room, so a backlog stays in the server. */
final class RedisPubSubInput implements Input {
    private static final Field<List<String>> CHANNELS =
            Field.required("channels", RedisFields.names(), "The channels to subscribe to.");
    private static final Field<Boolean> USE_PATTERNS =
            Field.withDefault("use_patterns", Type.bool(), "false", "Read `channels` as patterns, such as `orders.*`.");

    static final Component COMPONENT = Component.input(
            "redis_pubsub",
            "Subscribes to Redis channels. Redis cannot deliver a message again, so what is published while the input is not connected is lost."
                    + " Metadata: `redis_pubsub_channel` and `redis_pubsub_pattern`.",
            RedisFields.with(CHANNELS, USE_PATTERNS, InputPolicy.AUTO_REPLAY_NACKS),
            (config, context) -> new RedisPubSubInput(config));

    private final Config config;
    private final RedisServers servers;

    private RedisPubSubInput(Config config) {
        this.config = config;
        this.servers = new RedisServers(config, false);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        List<String> channels = config.get(CHANNELS);
        RedisCommand subscribe = new RedisCommand(
                        config.get(USE_PATTERNS) ? "PSUBSCRIBE" : "SUBSCRIBE", Json.toBytes(channels.get(0)))
                .addAll(channels);
        servers.hold(subscribe, connection -> {
            accept(intake, (List<?>) connection.executeCommand(subscribe.arguments()));
            Thread pinger = new Thread(() -> keepPinging(connection), "weir-redis-ping");
            pinger.setDaemon(true);
            pinger.start();
            try {
                while (!intake.isStopping()) {
                    accept(intake, (List<?>) connection.getUnflushedObject());
                }
                return subscribe;
            } finally {
                pinger.interrupt();
            }
        });
    }

    @Override
    public void close() throws IOException {
        servers.close();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // There is nobody to acknowledge to.
    private static void accept(Intake intake, List<?> push) throws InterruptedException {
        String kind = Json.toText(push.get(0));
        if (kind.endsWith("subscribe")) {
            intake.connected();
        } else if (kind.endsWith("message")) {
            int last = push.size() - 1;
            String pattern = kind.equals("pmessage") ? Json.toText(push.get(1)) : "";
            intake.submit(List.of(Message.of(
                    (byte[]) push.get(last),
                    Map.of("redis_pubsub_channel", Json.toText(push.get(last - 1)), "redis_pubsub_pattern", pattern))));
        }
    }

    /** The answers keep a quiet channel from timing out, so that only a silent server does. */
    private static void keepPinging(Connection connection) {
        try {
            while (!connection.isBroken()) {
                Thread.sleep(RedisServers.TIMEOUT_MILLIS / 3);
                connection.sendCommand(Command.PING);
                // It flushes, and reads nothing.
                connection.getMany(0);
            }
        } catch (InterruptedException | JedisException ended) {
            // The reader reports a connection that has failed.
        }
    }
}
