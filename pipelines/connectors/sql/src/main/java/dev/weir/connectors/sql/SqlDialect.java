package dev.weir.connectors.sql;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of Benthos's drivers. The two for PostgreSQL differ only in whether they insist on TLS. */
enum SqlDialect {
    POSTGRES,
    PGX,
    MYSQL,
    SQLITE;

    /** SQLite's result codes for a function that fails, and a value that is too big, breaks a constraint or has the wrong type. */
    private static final Set<Integer> SQLITE_STATEMENT_ERRORS = Set.of(1, 18, 19, 20);

    /**
     * A trigger, a policy or an index can refuse a row with almost any SQLSTATE. These classes are about the connection,
     * a read-only server, its resources, its operator and its disk.
     */
    private static final Pattern SERVER_STATES = Pattern.compile("(08|25|53|57|58|70).*");

    /** MySQL has no SQLSTATE of their own for a full disk, too little memory, a lock that timed out and a read-only server. */
    private static final Set<Integer> MYSQL_SERVER_ERRORS = Set.of(1021, 1037, 1038, 1041, 1114, 1205, 1290, 1836);

    static SqlDialect named(String name) {
        return Stream.of(values())
                .filter(dialect -> dialect.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the driver '" + name + "' is unsupported in Weir, which has postgres, pgx, mysql and sqlite"));
    }

    boolean isPostgres() {
        return this == POSTGRES || this == PGX;
    }

    /** Whether the statement or its values may be at fault, and not the server or the way to it. */
    boolean mayBeAboutTheStatement(SQLException failure) {
        if (this == SQLITE) {
            return SQLITE_STATEMENT_ERRORS.contains(failure.getErrorCode());
        }
        return !SERVER_STATES
                        .matcher(requireNonNullElse(failure.getSQLState(), "08"))
                        .matches()
                && !(this == MYSQL && MYSQL_SERVER_ERRORS.contains(failure.getErrorCode()));
    }
}
