package dev.weir.connectors.redis;

import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The fields by which every Redis component finds its servers. */
final class RedisFields {
    enum Kind {
        SIMPLE,
        CLUSTER,
        FAILOVER
    }

    static final Field<List<ServerUrl>> URL = Field.required(
            "url",
            ServerUrl.type("redis", Map.of("redis", 6379, "tcp", 6379, "rediss", 6379))
                    .convert(urls -> {
                        urls.forEach(RedisFields::databaseOf);
                        return urls;
                    }),
            "Such as `redis://user:password@host:6379/0`. For a cluster or its sentinels, several with commas between them.");
    static final Field<Kind> KIND =
            Field.withDefault("kind", Type.choice(Kind.class), "simple", "With `failover`, `url` names the sentinels.");
    static final Field<String> MASTER =
            Field.withDefault("master", Type.string(), "", "The name by which the sentinels know the master.");
    static final Field<Optional<String>> CLIENT_NAME =
            Field.optional("client_name", Type.string(), "What `CLIENT LIST` shows.");

    private RedisFields() {}

    /** These fields, and a component's own. */
    static Type<Config> with(Field<?>... own) {
        return Type.block(Stream.concat(Stream.of(URL, KIND, MASTER, CLIENT_NAME, TlsBlock.FIELD), Stream.of(own))
                        .toList())
                .convert(config -> {
                    if (config.get(KIND) == Kind.FAILOVER && config.get(MASTER).isEmpty()) {
                        throw new IllegalArgumentException("kind: failover needs master");
                    }
                    return config;
                });
    }

    static Type<List<String>> names() {
        return Type.listOf(Type.string()).convert(names -> {
            if (names.isEmpty()) {
                throw new IllegalArgumentException("give at least one");
            }
            return names;
        });
    }

    static int databaseOf(ServerUrl url) {
        String number = url.query().getOrDefault("db", url.path());
        if (!number.matches("\\d{0,9}")) {
            throw new IllegalArgumentException("the path of the URL must be the number of a database");
        }
        return number.isEmpty() ? 0 : Integer.parseInt(number);
    }
}
