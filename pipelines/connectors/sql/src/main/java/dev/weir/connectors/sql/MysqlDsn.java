package dev.weir.connectors.sql;

import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Type;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the data source name of Go's MySQL driver, for MariaDB's JDBC driver, which speaks to both servers. */
final class MysqlDsn {
    /** As in Go, the last slash and the last {@code @} before it count, so a password may hold either. */
    private static final Pattern FORM = Pattern.compile(
            "(?s)(?:(?<user>[^:]*)(?::(?<password>.*))?@)?(?<net>\\w*)(?:\\((?<address>[^@]*)\\))?/(?<database>[^/?]*)(?:\\?(?<query>[^/]*))?");

    private static final Pattern ADDRESS = Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]*)(?::(\\d{1,5}))?");

    /** These choose only how Go's driver talks to the server. The connection's character set is always utf8mb4. */
    private static final Set<String> IGNORED = Set.of(
            "allowCleartextPasswords",
            "allowNativePasswords",
            "allowOldPasswords",
            "charset",
            "checkConnLiveness",
            "clientFoundRows",
            "connectionAttributes",
            "interpolateParams",
            "maxAllowedPacket",
            "rejectReadOnly",
            "writeTimeout");

    private static final Set<String> UNSUPPORTED =
            Set.of("allowAllFiles", "allowFallbackToPlaintext", "columnsWithAlias", "serverPubKey", "timeTruncate");

    private static final Map<String, String> TLS_MODES = Map.of(
            "true", "verify-full", "1", "verify-full", "skip-verify", "trust", "false", "disable", "0", "disable");

    private MysqlDsn() {}

    static Dsn parse(String dsn) {
        Matcher parts = FORM.matcher(dsn);
        if (dsn.matches("(?s)(mysql|mariadb)://.*") || !parts.matches()) {
            throw new IllegalArgumentException("the dsn is not of the form user:password@tcp(host:port)/database");
        }
        Matcher address = ADDRESS.matcher(requireNonNullElse(parts.group("address"), ""));
        if (!parts.group("net").matches("(tcp[46]?)?") || !address.matches()) {
            throw new IllegalArgumentException(
                    "the dsn needs an address as tcp(host:port); a Unix socket is unsupported");
        }
        String database = Dsn.decode(parts.group("database").replace("+", "%2B"));
        if (database.contains("?")) {
            throw new IllegalArgumentException("the name of the dsn's database may not hold a question mark");
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        Dsn.forEachParameter(requireNonNullElse(parts.group("query"), ""), parameters::put);
        Dsn.Times times = new Dsn.Times(zoneOf(parameters.remove("loc")), isOn(parameters.remove("parseTime")));

        Map<String, String> properties = propertiesOf(parameters);
        properties.put("user", requireNonNullElse(parts.group("user"), ""));
        properties.put("password", requireNonNullElse(parts.group("password"), ""));
        String host = address.group(1).isEmpty() ? "127.0.0.1" : address.group(1);
        return new Dsn(
                "jdbc:mariadb://" + host + ":" + requireNonNullElse(address.group(2), "3306") + "/" + database,
                properties,
                times);
    }

    private static Map<String, String> propertiesOf(Map<String, String> parameters) {
        Map<String, String> properties = new HashMap<>();
        // Values travel apart from the statement, and the server cannot ask for this machine's files.
        properties.put("useServerPrepStmts", "true");
        properties.put("allowLocalInfile", "false");
        // The rest is as Go's driver has it.
        properties.put("allowPublicKeyRetrieval", "true");
        properties.put("forceConnectionTimeZoneToSession", "false");
        properties.put("tinyInt1isBit", "false");
        properties.put("yearIsDateType", "false");
        // The server would otherwise drop a reader that a slow output has held up for a minute.
        StringJoiner variables = new StringJoiner(",").add("net_write_timeout=31536000");
        parameters.forEach((name, value) -> {
            switch (name) {
                case "tls" -> properties.put("sslMode", tlsModeOf(value));
                case "timeout" -> properties.put("connectTimeout", millisOf(value));
                case "readTimeout" -> properties.put("socketTimeout", millisOf(value));
                case "collation" -> properties.put("connectionCollation", value);
                case "multiStatements" -> properties.put("allowMultiQueries", Boolean.toString(isOn(value)));
                case "compress" -> properties.put("useCompression", Boolean.toString(isOn(value)));
                default -> {
                    if (UNSUPPORTED.contains(name)) {
                        throw new IllegalArgumentException("the dsn's " + name + " is unsupported in Weir");
                    } else if (!IGNORED.contains(name)) {
                        variables.add(name + "=" + value);
                    }
                }
            }
        });
        properties.put("sessionVariables", variables.toString());
        return properties;
    }

    private static String tlsModeOf(String value) {
        return Optional.ofNullable(TLS_MODES.get(value.toLowerCase(Locale.ROOT)))
                .orElseThrow(() -> new IllegalArgumentException("the dsn's tls must be true, skip-verify or false"));
    }

    private static String millisOf(String duration) {
        return Long.toString(Type.parseDuration(duration).toMillis());
    }

    private static boolean isOn(@Nullable String value) {
        if (value != null && !value.matches("(?i)true|false|1|0")) {
            throw new IllegalArgumentException("a switch in the dsn is neither true nor false");
        }
        return value != null && value.matches("(?i)true|1");
    }

    private static ZoneId zoneOf(@Nullable String location) {
        try {
            return location == null
                    ? ZoneOffset.UTC
                    : location.equals("Local") ? ZoneId.systemDefault() : ZoneId.of(location);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("the dsn's loc is not the name of a time zone", e);
        }
    }
}
