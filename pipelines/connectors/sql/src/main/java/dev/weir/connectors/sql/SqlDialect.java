package dev.weir.connectors.sql;

import java.util.stream.Stream;

/** One of Benthos's drivers. The two for PostgreSQL differ only in whether they insist on TLS. */
enum SqlDialect {
    POSTGRES,
    PGX,
    SQLITE;

    static SqlDialect named(String name) {
        return Stream.of(values())
                .filter(dialect -> dialect.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the driver '" + name + "' is unsupported in Weir, which has postgres, pgx and sqlite"));
    }
}
