package dev.weir.nodesettings;

import static dev.weir.settings.ValueType.bool;
import static dev.weir.settings.ValueType.choice;
import static dev.weir.settings.ValueType.integer;
import static dev.weir.settings.ValueType.list;
import static dev.weir.settings.ValueType.string;

import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** The node's settings for listeners, TLS, authentication and authorization. */
public final class SecuritySettings {
    /** The name of the listener that {@code --listen} gives. */
    public static final String DEFAULT_LISTENER = "default";

    public static final String HTTP_LISTENER = "http";

    /** What happens to an operation that no ACL allows or denies. */
    public enum AclDefault {
        ALLOW,
        DENY
    }

    /** Whether a TLS client must show a certificate. */
    public enum ClientCertificates {
        REQUIRED,
        OPTIONAL
    }

    public static final Setting<List<String>> LISTENERS = Setting.of(
            "listeners",
            list(string()),
            List.of(),
            "More addresses for Kafka clients beside `--listen`, each as `NAME://HOST:PORT`.");
    public static final Setting<List<String>> ADVERTISED_LISTENERS = Setting.of(
            "advertised_listeners",
            list(string()),
            List.of(),
            "For each of the `listeners`, the address that its clients are told to use, if that is not the one it listens on, as `NAME://HOST:PORT`.");
    public static final Setting<Optional<String>> TLS_CERT_FILE = Setting.optional(
            "tls_cert_file",
            string(),
            "A PEM certificate, followed by its chain. It switches TLS on, and is read again when it changes.");
    public static final Setting<Optional<String>> TLS_KEY_FILE =
            Setting.optional("tls_key_file", string(), "The certificate's private key, in unencrypted PEM.");
    public static final Setting<Optional<String>> TLS_CLIENT_CA_FILE = Setting.optional(
            "tls_client_ca_file",
            string(),
            "PEM certificates that clients' certificates must be signed by. Without it, clients are asked for none.");
    public static final Setting<ClientCertificates> TLS_CLIENT_AUTH = Setting.of(
            "tls_client_auth",
            choice(ClientCertificates.class),
            ClientCertificates.REQUIRED,
            "With `tls_client_ca_file`, whether a client must show a certificate.");
    public static final Setting<Optional<String>> TLS_PRINCIPAL_MAPPING_RULES = Setting.optional(
            "tls_principal_mapping_rules",
            string(),
            "[Rules](../operating/security.md#certificates-as-users) that turn a client certificate's subject into its user. If unset, the user is the whole subject.");
    public static final Setting<List<String>> PLAINTEXT_LISTENERS = Setting.of(
            "plaintext_listeners",
            list(string()),
            List.of(),
            "Listeners that go without TLS: `default` for `--listen`, `http`, or names from `listeners`.");
    public static final Setting<Boolean> ENABLE_SASL =
            Setting.of("enable_sasl", bool(), false, "Require every Kafka and HTTP client to log in as a user.");
    public static final Setting<Optional<Integer>> KAFKA_SASL_MAX_REAUTH_MS = Setting.optional(
            "kafka_sasl_max_reauth_ms",
            integer(1000),
            "How long a SASL login lasts before its client must [log in again](../operating/security.md#re-authentication). If unset, a login by password lasts as long as its connection, and a login by token until the token expires.");
    public static final Setting<Boolean> ALLOW_ANONYMOUS = Setting.of(
            "allow_anonymous",
            bool(),
            false,
            "Start even though other machines can reach a Kafka, HTTP or peer port that has no authentication.");
    public static final Setting<Optional<String>> BOOTSTRAP_USER = Setting.secret(
            "bootstrap_user", "`NAME:PASSWORD` of a superuser to create, unless there already is one of that name.");
    public static final Setting<Optional<String>> SUPERUSERS =
            Setting.optional("superusers", string(), "More users whom no ACL binds, separated by semicolons.");
    public static final Setting<Optional<AclDefault>> ACL_DEFAULT = Setting.optional(
            "acl_default",
            choice(AclDefault.class),
            "What happens where no ACL allows or denies. If unset, `deny` with `enable_sasl` or `tls_client_ca_file`, and else `allow`.");
    public static final Setting<List<String>> HTTP_ALLOWED_HOSTS = Setting.of(
            "http_allowed_hosts",
            list(string()),
            List.of(),
            "Without `enable_sasl`, HTTP answers only requests for an IP address, `localhost` or the node's own host name. This lists more host names, and `*` allows any.");

    static final List<Setting<?>> ALL = List.of(
            LISTENERS,
            ADVERTISED_LISTENERS,
            TLS_CERT_FILE,
            TLS_KEY_FILE,
            TLS_CLIENT_CA_FILE,
            TLS_CLIENT_AUTH,
            TLS_PRINCIPAL_MAPPING_RULES,
            PLAINTEXT_LISTENERS,
            ENABLE_SASL,
            KAFKA_SASL_MAX_REAUTH_MS,
            ALLOW_ANONYMOUS,
            BOOTSTRAP_USER,
            SUPERUSERS,
            ACL_DEFAULT,
            HTTP_ALLOWED_HOSTS);

    private SecuritySettings() {}

    public static boolean usesTls(Settings settings, String listener) {
        return settings.get(TLS_CERT_FILE).isPresent()
                && !settings.get(PLAINTEXT_LISTENERS).contains(listener);
    }

    public static SecurityProtocol protocolOf(Settings settings, String listener) {
        if (settings.get(ENABLE_SASL)) {
            return usesTls(settings, listener) ? SecurityProtocol.SASL_SSL : SecurityProtocol.SASL_PLAINTEXT;
        }
        return usesTls(settings, listener) ? SecurityProtocol.SSL : SecurityProtocol.PLAINTEXT;
    }

    /** Whether every client of the listener must prove who it is. */
    public static boolean authenticates(Settings settings, String listener) {
        return settings.get(ENABLE_SASL)
                || (usesTls(settings, listener)
                        && settings.get(TLS_CLIENT_CA_FILE).isPresent()
                        && settings.get(TLS_CLIENT_AUTH) == ClientCertificates.REQUIRED);
    }

    /** It holds for the whole node: a right that a known user lacks must not be had by staying unknown. */
    public static AclDefault aclDefault(Settings settings) {
        boolean knowsUsers =
                settings.get(ENABLE_SASL) || settings.get(TLS_CLIENT_CA_FILE).isPresent();
        return settings.get(ACL_DEFAULT).orElse(knowsUsers ? AclDefault.DENY : AclDefault.ALLOW);
    }

    /** The addresses in {@link #LISTENERS} or {@link #ADVERTISED_LISTENERS}, by name. */
    public static Map<String, Endpoint> addresses(Settings settings, Setting<List<String>> setting) {
        Map<String, Endpoint> addresses = new LinkedHashMap<>();
        for (String entry : settings.get(setting)) {
            String[] parts = entry.split("://", 2);
            require(
                    parts.length == 2 && parts[0].matches("[a-z][a-z0-9_-]*"),
                    settings,
                    setting,
                    "has '" + entry
                            + "'; expected NAME://HOST:PORT with a name in lower case, such as internal://0.0.0.0:29092");
            require(
                    !Set.of(DEFAULT_LISTENER, HTTP_LISTENER).contains(parts[0]) && !addresses.containsKey(parts[0]),
                    settings,
                    setting,
                    "has the name '" + parts[0] + "', which is taken");
            try {
                addresses.put(parts[0], Endpoint.parse(parts[1]));
            } catch (IllegalArgumentException e) {
                throw refusal(settings, setting, "has '" + entry + "': " + e.getMessage());
            }
        }
        return addresses;
    }

    /** A setting that would do nothing is refused, since its author believes that it protects something. */
    static void check(Settings settings) {
        boolean hasCertificate = settings.get(TLS_CERT_FILE).isPresent();
        require(
                !hasCertificate || settings.get(TLS_KEY_FILE).isPresent(),
                settings,
                TLS_CERT_FILE,
                "needs " + TLS_KEY_FILE);
        for (Setting<Optional<String>> file : List.of(TLS_KEY_FILE, TLS_CLIENT_CA_FILE)) {
            require(hasCertificate || settings.get(file).isEmpty(), settings, file, "needs " + TLS_CERT_FILE);
        }
        require(
                !settings.isSet(TLS_CLIENT_AUTH)
                        || settings.get(TLS_CLIENT_CA_FILE).isPresent(),
                settings,
                TLS_CLIENT_AUTH,
                "needs " + TLS_CLIENT_CA_FILE);
        checkMappingRules(settings);
        require(
                settings.get(KAFKA_SASL_MAX_REAUTH_MS).isEmpty() || settings.get(ENABLE_SASL),
                settings,
                KAFKA_SASL_MAX_REAUTH_MS,
                "needs " + ENABLE_SASL);
        settings.get(BOOTSTRAP_USER)
                .ifPresent(login -> require(
                        login.indexOf(':') > 0 && login.indexOf(':') < login.length() - 1,
                        settings,
                        BOOTSTRAP_USER,
                        "must be NAME:PASSWORD, with neither empty"));
        Set<String> names = new HashSet<>(addresses(settings, LISTENERS).keySet());
        addresses(settings, ADVERTISED_LISTENERS).forEach((name, address) -> {
            require(
                    names.contains(name),
                    settings,
                    ADVERTISED_LISTENERS,
                    "names '" + name + "', which " + LISTENERS + " lacks");
            require(
                    !Set.of("0.0.0.0", "::").contains(address.host()),
                    settings,
                    ADVERTISED_LISTENERS,
                    "needs an address that clients can dial, not " + address);
        });
        names.addAll(List.of(DEFAULT_LISTENER, HTTP_LISTENER));
        for (String name : settings.get(PLAINTEXT_LISTENERS)) {
            require(
                    names.contains(name),
                    settings,
                    PLAINTEXT_LISTENERS,
                    "names '" + name + "', but the listeners are " + new TreeSet<>(names));
        }
    }

    private static void checkMappingRules(Settings settings) {
        if (settings.get(TLS_PRINCIPAL_MAPPING_RULES).isEmpty()) {
            return;
        }
        require(
                settings.get(TLS_CLIENT_CA_FILE).isPresent(),
                settings,
                TLS_PRINCIPAL_MAPPING_RULES,
                "needs " + TLS_CLIENT_CA_FILE);
        require(
                !settings.get(ENABLE_SASL),
                settings,
                TLS_PRINCIPAL_MAPPING_RULES,
                "does nothing with " + ENABLE_SASL + ", where the login names the user");
        try {
            var unused = new CertificateUsers(settings);
        } catch (IllegalArgumentException malformed) {
            // A pattern's error goes on to draw its place on further lines.
            String reason =
                    String.valueOf(malformed.getMessage()).lines().findFirst().orElse("");
            throw refusal(
                    settings,
                    TLS_PRINCIPAL_MAPPING_RULES,
                    "takes RULE:PATTERN/REPLACEMENT/ and DEFAULT, separated by commas: " + reason);
        }
    }

    static void require(boolean holds, Settings settings, Setting<?> blamed, String complaint) {
        if (!holds) {
            throw refusal(settings, blamed, complaint);
        }
    }

    private static SettingsException refusal(Settings settings, Setting<?> blamed, String complaint) {
        return settings.refusal(blamed, blamed + " " + complaint);
    }
}
