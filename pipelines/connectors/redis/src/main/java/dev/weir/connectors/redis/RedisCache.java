package dev.weir.connectors.redis;

import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps each value as a Redis string. */
final class RedisCache implements Cache {
    private static final Field<String> PREFIX = Field.withDefault("prefix", Type.string(), "", "Put before every key.");
    private static final Field<Optional<Duration>> DEFAULT_TTL = Field.optional(
            "default_ttl",
            Type.duration(),
            "How long a value is kept, unless it has a TTL of its own. By default for ever.");
    private static final Field<Duration> INITIAL =
            Field.withDefault("initial_interval", Type.duration(), "500ms", "The first wait.");
    private static final Field<Duration> LONGEST =
            Field.withDefault("max_interval", Type.duration(), "1s", "The longest wait.");
    private static final Field<Duration> TOTAL =
            Field.withDefault("max_elapsed_time", Type.duration(), "5s", "When to give up; 0 means never.");
    private static final Field<RedisRetries> RETRIES = Field.withDefault(
            "retries",
            Type.block(INITIAL, LONGEST, TOTAL)
                    .convert(config -> new RedisRetries(
                            Integer.MAX_VALUE, config.get(INITIAL), config.get(LONGEST), config.get(TOTAL))),
            "{}",
            "For a server that is out of reach.");

    static final Component COMPONENT = Component.cache(
            "redis",
            "Keeps values in Redis.",
            RedisFields.with(PREFIX, DEFAULT_TTL, RETRIES),
            (config, context) -> new RedisCache(config));

    private final Config config;
    private final RedisServers servers;

    private RedisCache(Config config) {
        this.config = config;
        this.servers = new RedisServers(config, false);
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return Optional.ofNullable((byte[]) call(command("GET", key)));
    }

    @Override
    public void set(String key, byte[] value, Optional<Duration> ttl) throws IOException {
        call(setting(key, value, ttl));
    }

    /**
     * After a lost answer, a second try may find the first one's value. Calling that a duplicate would have a config drop a
     * message that it has never seen.
     */
    @Override
    public boolean add(String key, byte[] value, Optional<Duration> ttl) throws IOException {
        RedisCommand add = setting(key, value, ttl).add("NX");
        List<IOException> unanswered = new ArrayList<>();
        Object reply = retrying(() -> {
            try {
                return servers.call(add);
            } catch (RedisServers.Unanswered e) {
                unanswered.add(e);
                throw e;
            }
        });
        if (reply == null && !unanswered.isEmpty()) {
            throw new IOException("it is unknown who added the key", unanswered.get(0));
        }
        return reply != null;
    }

    @Override
    public void delete(String key) throws IOException {
        call(command("DEL", key));
    }

    @Override
    public void close() throws IOException {
        servers.close();
    }

    private RedisCommand command(String name, String key) {
        return RedisCommand.on(name, config.get(PREFIX) + key);
    }

    private RedisCommand setting(String key, byte[] value, Optional<Duration> ttl) {
        RedisCommand set = command("SET", key).add(value);
        Duration life = ttl.or(() -> config.get(DEFAULT_TTL)).orElse(Duration.ZERO);
        return life.isZero() || life.isNegative() ? set : set.add("PX").add(Math.max(1, life.toMillis()));
    }

    private @Nullable Object call(RedisCommand command) throws IOException {
        return retrying(() -> servers.call(command));
    }

    private @Nullable Object retrying(RedisRetries.Attempt attempt) throws IOException {
        try {
            return config.get(RETRIES).call(attempt);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for " + servers);
        }
    }
}
