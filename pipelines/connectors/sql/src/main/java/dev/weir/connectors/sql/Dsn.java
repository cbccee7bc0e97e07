package dev.weir.connectors.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.UnrecoverableException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Go driver's data source name, as JDBC wants it. The URL holds no secret, and no error quotes the original. */
public record Dsn(String url, Map<String, String> properties, Times times) {
    /** MySQL's times name no zone. The dsn says which they are in, and whether they are read as timestamps or as text. */
    public record Times(ZoneId zone, boolean parsed) {}

    private static final Pattern PRAGMA = Pattern.compile("(\\w+)\\s*[(=]\\s*(\\w+)\\)?");
    private static final Set<String> PRAGMAS = Set.of(
            "busy_timeout", "journal_mode", "synchronous", "foreign_keys", "cache_size", "temp_store", "locking_mode");

    Dsn(String url, Map<String, String> properties) {
        this(url, properties, new Times(ZoneOffset.UTC, true));
    }

    /** The environment gives what a PostgreSQL dsn leaves out. */
    static Dsn parse(SqlDialect dialect, String dsn, Map<String, String> environment) {
        return switch (dialect) {
            case SQLITE -> sqlite(dsn.strip());
            case MYSQL -> MysqlDsn.parse(dsn.strip());
            case POSTGRES, PGX -> PostgresDsn.parse(dialect, dsn.strip(), environment);
        };
    }

    /** As Go's driver {@code pgx} reads it. */
    public static Dsn ofPgx(String dsn, Map<String, String> environment) {
        return parse(SqlDialect.PGX, dsn, environment);
    }

    /** Unlike closing a connection, this does not wait for a statement that is still running. */
    public static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
            connection.close();
        } catch (SQLException e) {
            // Nothing that it had not committed counts.
        }
    }

    /** With one more of the JDBC driver's properties. */
    public Dsn with(String name, String value) {
        Map<String, String> all = new HashMap<>(properties);
        all.put(name, value);
        return new Dsn(url, all, times);
    }

    /** The jar for embedding leaves this one to the application, because of its licence. */
    void requireDriver() throws UnrecoverableException {
        if (url.startsWith("jdbc:mariadb:") && Dsn.class.getResource("/org/mariadb/jdbc/Driver.class") == null) {
            throw new UnrecoverableException(
                    "the driver mysql needs org.mariadb.jdbc:mariadb-java-client on the class path");
        }
    }

    public Connection connect() throws SQLException {
        Properties all = new Properties();
        all.putAll(properties);
        return DriverManager.getConnection(url, all);
    }

    @Override
    public String toString() {
        return url.substring("jdbc:".length());
    }

    private static Dsn sqlite(String dsn) {
        String[] sides = dsn.split("\\?", 2);
        Map<String, String> properties = new HashMap<>(Map.of("busy_timeout", "5000"));
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        forEachParameter(sides.length == 1 ? "" : sides[1], (name, value) -> {
            Matcher pragma = PRAGMA.matcher(name.equals("_pragma") ? value : name.replaceFirst("^_", "") + "=" + value);
            if (!name.startsWith("_")) {
                query.add(name + "=" + value);
            } else if (pragma.matches() && PRAGMAS.contains(pragma.group(1))) {
                properties.put(pragma.group(1), pragma.group(2));
            } else if (name.equals("_txlock")) {
                properties.put("transaction_mode", value.toUpperCase(Locale.ROOT));
            } else {
                throw new IllegalArgumentException(
                        "of the dsn's pragmas only " + new TreeSet<>(PRAGMAS) + " are supported");
            }
        });
        if (sides[0].isEmpty()) {
            throw new IllegalArgumentException("the dsn names no file");
        }
        return new Dsn("jdbc:sqlite:" + sides[0] + query, properties);
    }

    static void forEachParameter(String query, BiConsumer<String, String> action) {
        for (String pair : query.split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] sides = pair.split("=", 2);
                action.accept(decode(sides[0]), sides.length == 1 ? "" : decode(sides[1]));
            }
        }
    }

    static String decode(String text) {
        if (Pattern.compile("%(?!\\p{XDigit}{2})").matcher(text).find()) {
            throw new IllegalArgumentException("the dsn has a % that starts no escape; write it as %25");
        }
        return URLDecoder.decode(text, UTF_8);
    }
}
