package dev.weir.connectors.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URL;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a connection string as libpq and Go's drivers do, with their {@code PG*} variables for what it leaves out. */
final class PostgresDsn {
    private static final Pattern URL =
            Pattern.compile("postgres(?:ql)?://(?:([^:/?]*?)(?::([^/?]*))?@)?([^/?@]*)(?:/([^?]*))?(?:\\?(.*))?");
    private static final Pattern KEYWORD =
            Pattern.compile("\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|((?:[^\\s\\\\]|\\\\.)*+))\\s*");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.*]|[^:]*)(?::(.*))?");

    /** The driver reads {@code PGPASSFILE} itself. */
    private static final Map<String, String> KEYWORDS_BY_VARIABLE = Map.ofEntries(
            Map.entry("PGHOST", "host"),
            Map.entry("PGHOSTADDR", "hostaddr"),
            Map.entry("PGPORT", "port"),
            Map.entry("PGDATABASE", "dbname"),
            Map.entry("PGUSER", "user"),
            Map.entry("PGPASSWORD", "password"),
            Map.entry("PGOPTIONS", "options"),
            Map.entry("PGAPPNAME", "application_name"),
            Map.entry("PGCONNECT_TIMEOUT", "connect_timeout"),
            Map.entry("PGSSLMODE", "sslmode"),
            Map.entry("PGSSLCERT", "sslcert"),
            Map.entry("PGSSLKEY", "sslkey"),
            Map.entry("PGSSLROOTCERT", "sslrootcert"),
            Map.entry("PGSSLCRL", "sslcrl"),
            Map.entry("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version"),
            Map.entry("PGSSLNEGOTIATION", "sslnegotiation"),
            Map.entry("PGCHANNELBINDING", "channel_binding"),
            Map.entry("PGREQUIREAUTH", "require_auth"),
            Map.entry("PGTARGETSESSIONATTRS", "target_session_attrs"),
            Map.entry("PGSERVICE", "service"),
            Map.entry("PGGSSENCMODE", "gssencmode"),
            Map.entry("PGDATESTYLE", "datestyle"),
            Map.entry("PGTZ", "timezone"),
            Map.entry("PGGEQO", "geqo"));

    /** The keywords that JDBC has too, and its names for them. One that is not named in this class is a setting of the server. */
    private static final Map<String, String> PROPERTIES = Map.ofEntries(
            Map.entry("user", "user"),
            Map.entry("password", "password"),
            Map.entry("sslmode", "sslmode"),
            Map.entry("sslcert", "sslcert"),
            Map.entry("sslkey", "sslkey"),
            Map.entry("sslpassword", "sslpassword"),
            Map.entry("sslrootcert", "sslrootcert"),
            Map.entry("sslnegotiation", "sslNegotiation"),
            Map.entry("channel_binding", "channelBinding"),
            Map.entry("require_auth", "requireAuth"),
            Map.entry("gssencmode", "gssEncMode"),
            Map.entry("connect_timeout", "connectTimeout"),
            Map.entry("application_name", "ApplicationName"));

    private static final Map<String, String> SERVER_TYPES = Map.of(
            "any", "any",
            "read-write", "primary",
            "primary", "primary",
            "read-only", "secondary",
            "standby", "secondary",
            "prefer-standby", "preferSecondary");

    /** Without these a connection would go elsewhere, or be checked less, than was asked. */
    private static final Set<String> UNSUPPORTED =
            Set.of("hostaddr", "service", "passfile", "sslcrl", "sslinline", "ssl_min_protocol_version");

    /** These choose only how Go's drivers talk to the server. */
    private static final Set<String> IGNORED = Set.of(
            "binary_parameters",
            "disable_prepared_binary_result",
            "fallback_application_name",
            "default_query_exec_mode",
            "statement_cache_capacity",
            "description_cache_capacity");

    private PostgresDsn() {}

    static Dsn parse(SqlDialect dialect, String dsn, Map<String, String> environment) {
        Map<String, String> keywords = dsn.matches("(?s)\\w+://.*") ? keywordsOfUrl(dsn) : keywordsOf(dsn);
        KEYWORDS_BY_VARIABLE.forEach((variable, keyword) -> {
            String value = environment.getOrDefault(variable, "");
            if (!value.isEmpty() && keywords.putIfAbsent(keyword, value) == null && UNSUPPORTED.contains(keyword)) {
                throw new IllegalArgumentException("the variable " + variable + " is unsupported in Weir");
            }
        });
        keywords.values().removeIf(String::isEmpty);
        keywords.keySet().removeAll(IGNORED);
        String url = "jdbc:postgresql://" + addresses(keywords.remove("host"), keywords.remove("port")) + "/"
                + URLEncoder.encode(requireNonNullElse(keywords.remove("dbname"), ""), UTF_8);

        Map<String, String> properties = new HashMap<>();
        // As from Go, values go as text, and the server reads each as the type of its place in the statement.
        properties.put("stringtype", "unspecified");
        // Or the text of a value that is read would change once its statement had run five times.
        properties.put("binaryTransfer", "false");
        properties.put("tcpKeepAlive", "true");
        properties.put("ApplicationName", "weir");
        properties.put("socketFactory", PostgresSockets.Plain.class.getName());
        properties.put("sslfactory", PostgresSockets.Tls.class.getName());
        StringBuilder options = new StringBuilder(requireNonNullElse(keywords.remove("options"), ""));
        keywords.forEach((name, value) -> {
            if (UNSUPPORTED.contains(name)) {
                throw new IllegalArgumentException("the dsn's " + name + " is unsupported in Weir");
            } else if (name.equals("target_session_attrs")) {
                properties.put("targetServerType", SERVER_TYPES.getOrDefault(value, value));
            } else if (PROPERTIES.containsKey(name)) {
                properties.put(PROPERTIES.get(name), value);
            } else {
                options.append(" -c ").append(name).append('=').append(value.replaceAll("[\\\\ ]", "\\\\$0"));
            }
        });
        if (!options.isEmpty()) {
            properties.put("options", options.toString().strip());
        }
        chooseTls(dialect, properties);
        return new Dsn(url, properties);
    }

    /** Under {@code require} JDBC would ignore a root certificate, where libpq checks the server against it. */
    private static void chooseTls(SqlDialect dialect, Map<String, String> properties) {
        boolean system = PostgresSockets.SYSTEM_ROOTS.equals(properties.get("sslrootcert"));
        String usual = dialect == SqlDialect.PGX ? "prefer" : "require";
        String mode = properties.getOrDefault("sslmode", system ? "verify-full" : usual);
        boolean hasRoots = properties.containsKey("sslrootcert")
                || Files.exists(Path.of(System.getProperty("user.home"), ".postgresql", "root.crt"));
        if (system && (!mode.equals("verify-full") || properties.containsKey("sslcert"))) {
            throw new IllegalArgumentException("sslrootcert=system needs sslmode=verify-full, and takes no sslcert");
        } else if (mode.equals("verify-full") && !hasRoots && !properties.containsKey("sslcert")) {
            properties.put("sslrootcert", PostgresSockets.SYSTEM_ROOTS);
        }
        properties.put("sslmode", mode.equals("require") && hasRoots ? "verify-ca" : mode);
    }

    /** Each is a list. One port serves all the hosts. */
    private static String addresses(@Nullable String hostList, @Nullable String portList) {
        String[] hosts = requireNonNullElse(hostList, "").split(",", -1);
        String[] ports = requireNonNullElse(portList, "").split(",", -1);
        if (ports.length != 1 && ports.length != hosts.length) {
            throw new IllegalArgumentException("the dsn needs one port, or one for each host");
        }
        StringJoiner addresses = new StringJoiner(",");
        for (int i = 0; i < hosts.length; i++) {
            String host = hosts[i].isEmpty() ? "localhost" : hosts[i];
            String port = ports[ports.length == 1 ? 0 : i];
            if (!host.matches("[\\w.:\\[\\]-]+") || !port.matches("\\d{0,5}")) {
                throw new IllegalArgumentException(
                        "the dsn needs a host and a port for TCP; a Unix socket is unsupported");
            }
            boolean bareIpv6 = host.matches("[^\\[]*:.*:.*");
            addresses.add((bareIpv6 ? "[" + host + "]" : host) + (port.isEmpty() ? "" : ":" + port));
        }
        return addresses.toString();
    }

    private static Map<String, String> keywordsOfUrl(String dsn) {
        Matcher parts = URL.matcher(dsn);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "the dsn is not of the form postgres://user:password@host:port/database");
        }
        List<MatchResult> addresses = Stream.of(parts.group(3).split(",", -1))
                .map(address ->
                        HOST_AND_PORT.matcher(address).results().findFirst().orElseThrow())
                .toList();
        Map<String, String> keywords = new LinkedHashMap<>();
        BiConsumer<String, @Nullable String> put = (name, value) -> {
            if (value != null && !value.isEmpty()) {
                keywords.put(name, Dsn.decode(value.replace("+", "%2B")));
            }
        };
        put.accept("user", parts.group(1));
        put.accept("password", parts.group(2));
        put.accept("host", addresses.stream().map(address -> address.group(1)).collect(Collectors.joining(",")));
        put.accept(
                "port",
                addresses.stream()
                        .map(address -> requireNonNullElse(address.group(2), ""))
                        .collect(Collectors.joining(",")));
        put.accept("dbname", parts.group(4));
        Dsn.forEachParameter(
                requireNonNullElse(parts.group(5), ""),
                (name, value) -> keywords.put(name.toLowerCase(Locale.ROOT), value));
        return keywords;
    }

    private static Map<String, String> keywordsOf(String dsn) {
        Map<String, String> keywords = new LinkedHashMap<>();
        int end = 0;
        for (Matcher pair = KEYWORD.matcher(dsn); pair.find(); end = pair.end()) {
            keywords.put(
                    pair.group(1).toLowerCase(Locale.ROOT),
                    requireNonNullElse(pair.group(2), pair.group(3)).replaceAll("\\\\(.)", "$1"));
        }
        if (end < dsn.length()) {
            throw new IllegalArgumentException("the dsn is neither a postgres:// URL nor name=value pairs");
        }
        return keywords;
    }
}
