package dev.weir.connectors.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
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
record Dsn(String url, Map<String, String> properties) {
    private static final Pattern POSTGRES_URL =
            Pattern.compile("postgres(?:ql)?://(?:([^:/?]*?)(?::([^/?]*))?@)?([^/?@]*)(?:/([^?]*))?(?:\\?(.*))?");
    private static final Pattern KEYWORD =
            Pattern.compile("\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|((?:[^\\s\\\\]|\\\\.)*+))\\s*");
    private static final Pattern PRAGMA = Pattern.compile("(\\w+)\\s*[(=]\\s*(\\w+)\\)?");
    private static final Set<String> PRAGMAS = Set.of(
            "busy_timeout", "journal_mode", "synchronous", "foreign_keys", "cache_size", "temp_store", "locking_mode");

    /** libpq's keywords that JDBC has too, and its names for them. Any other is a setting of the server. */
    private static final Map<String, String> POSTGRES_PROPERTIES = Map.of(
            "user",
            "user",
            "password",
            "password",
            "sslmode",
            "sslmode",
            "sslcert",
            "sslcert",
            "sslkey",
            "sslkey",
            "sslpassword",
            "sslpassword",
            "sslrootcert",
            "sslrootcert",
            "connect_timeout",
            "connectTimeout",
            "application_name",
            "ApplicationName");

    static Dsn parse(Dialect dialect, String dsn) {
        return dialect == Dialect.SQLITE ? sqlite(dsn.strip()) : postgres(dialect, dsn.strip());
    }

    Connection connect() throws SQLException {
        Properties all = new Properties();
        all.putAll(properties);
        return DriverManager.getConnection(url, all);
    }

    @Override
    public String toString() {
        return url.substring("jdbc:".length());
    }

    private static Dsn postgres(Dialect dialect, String dsn) {
        Map<String, String> keywords = dsn.matches("(?s)\\w+://.*") ? keywordsOfUrl(dsn) : keywordsOf(dsn);
        String host = requireNonNullElse(keywords.remove("host"), "localhost");
        String port = keywords.remove("port");
        if (!host.matches("[\\w.,:\\[\\]-]+") || (port != null && !port.matches("\\d{1,5}"))) {
            throw new IllegalArgumentException("the dsn needs a host and a port for TCP; a Unix socket is unsupported");
        }
        String url = "jdbc:postgresql://" + host + (port == null ? "" : ":" + port) + "/"
                + URLEncoder.encode(requireNonNullElse(keywords.remove("dbname"), ""), UTF_8);
        // As from Go, values go as text, and the server reads each as the type of its place in the statement.
        Map<String, String> properties = new HashMap<>(Map.of(
                "stringtype",
                "unspecified",
                "sslmode",
                dialect == Dialect.PGX ? "prefer" : "require",
                "tcpKeepAlive",
                "true",
                "ApplicationName",
                "weir"));
        StringBuilder options = new StringBuilder(requireNonNullElse(keywords.remove("options"), ""));
        keywords.forEach((name, value) -> {
            if (POSTGRES_PROPERTIES.containsKey(name)) {
                properties.put(POSTGRES_PROPERTIES.get(name), value);
            } else {
                options.append(" -c ").append(name).append('=').append(value.replaceAll("[\\\\ ]", "\\\\$0"));
            }
        });
        if (!options.isEmpty()) {
            properties.put("options", options.toString().strip());
        }
        return new Dsn(url, properties);
    }

    private static Map<String, String> keywordsOfUrl(String dsn) {
        Matcher parts = POSTGRES_URL.matcher(dsn);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "the dsn is not of the form postgres://user:password@host:port/database");
        }
        Map<String, String> keywords = new LinkedHashMap<>();
        List<String> names = List.of("user", "password", "host", "dbname");
        for (int i = 0; i < names.size(); i++) {
            if (parts.group(i + 1) != null && !parts.group(i + 1).isEmpty()) {
                keywords.put(names.get(i), decode(parts.group(i + 1).replace("+", "%2B")));
            }
        }
        forEachParameter(requireNonNullElse(parts.group(5), ""), keywords::put);
        return keywords;
    }

    private static Map<String, String> keywordsOf(String dsn) {
        Map<String, String> keywords = new LinkedHashMap<>();
        int end = 0;
        for (Matcher pair = KEYWORD.matcher(dsn); pair.find(); end = pair.end()) {
            keywords.put(
                    pair.group(1),
                    requireNonNullElse(pair.group(2), pair.group(3)).replaceAll("\\\\(.)", "$1"));
        }
        if (end < dsn.length()) {
            throw new IllegalArgumentException("the dsn is neither a postgres:// URL nor name=value pairs");
        }
        return keywords;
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

    private static void forEachParameter(String query, BiConsumer<String, String> action) {
        for (String pair : query.split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] sides = pair.split("=", 2);
                action.accept(decode(sides[0]), sides.length == 1 ? "" : decode(sides[1]));
            }
        }
    }

    private static String decode(String text) {
        if (Pattern.compile("%(?!\\p{XDigit}{2})").matcher(text).find()) {
            throw new IllegalArgumentException("the dsn has a % that starts no escape; write it as %25");
        }
        return URLDecoder.decode(text, UTF_8);
    }
}
