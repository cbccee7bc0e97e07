package dev.weir.nodesettings;

import static dev.weir.settings.ValueType.choice;
import static dev.weir.settings.ValueType.string;

import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.Optional;

/** The node's settings for its web console. */
public final class ConsoleSettings {
    /** How far the console lets anyone go. */
    public enum Level {
        VIEW,
        READ,
        WRITE
    }

    public static final Setting<Optional<Level>> CONSOLE_ACCESS = Setting.optional(
            "console_access",
            choice(Level.class),
            "Whether the [console](../guides/console.md#access) shows figures alone, records too, or also changes things. If unset, `write`, or `view` where HTTP is more open than `--listen`.");
    public static final Setting<String> CONSOLE_LISTENER = Setting.of(
            "console_listener",
            string(),
            SecuritySettings.DEFAULT_LISTENER,
            "The listener through which the console reaches the nodes: `default` for `--listen`, or a name from `listeners`.");
    public static final Setting<Optional<String>> CONSOLE_TLS_CA_FILE = Setting.optional(
            "console_tls_ca_file",
            string(),
            "PEM certificates that the console trusts on that listener. If unset, those in `tls_cert_file` and `tls_client_ca_file`.");

    static final List<Setting<?>> ALL = List.of(CONSOLE_ACCESS, CONSOLE_LISTENER, CONSOLE_TLS_CA_FILE);

    private ConsoleSettings() {}

    static void check(Settings settings) {
        String name = settings.get(CONSOLE_LISTENER);
        SecuritySettings.require(
                name.equals(SecuritySettings.DEFAULT_LISTENER)
                        || SecuritySettings.addresses(settings, SecuritySettings.LISTENERS)
                                .containsKey(name),
                settings,
                CONSOLE_LISTENER,
                "names '" + name + "', which " + SecuritySettings.LISTENERS + " lacks");
    }
}
