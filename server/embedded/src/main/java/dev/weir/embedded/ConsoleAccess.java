package dev.weir.embedded;

import dev.weir.console.source.AccessLevel;
import dev.weir.nodesettings.ConsoleSettings;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;

/** How far a node's console goes. Unless told to, it gives nobody more than the Kafka port does. */
final class ConsoleAccess {
    private ConsoleAccess() {}

    static AccessLevel of(Settings settings, Endpoint http, Endpoint kafka) {

        Optional<ConsoleSettings.Level> chosen = settings.get(ConsoleSettings.CONSOLE_ACCESS);
        return chosen.isPresent()
                ? AccessLevel.valueOf(chosen.get().name())
                : isAsGuarded(settings, http, kafka) ? AccessLevel.WRITE : AccessLevel.VIEW;
    }

    static boolean isAsGuarded(Settings settings, Endpoint http, Endpoint kafka) {
        return SecuritySettings.authenticates(settings, SecuritySettings.HTTP_LISTENER)
                || (!SecuritySettings.authenticates(settings, SecuritySettings.DEFAULT_LISTENER)
                        && (isLoopback(http) || !isLoopback(kafka)));
    }

    private static boolean isLoopback(Endpoint endpoint) {
        InetAddress address = new InetSocketAddress(endpoint.host(), 0).getAddress();
        return address != null && address.isLoopbackAddress();
    }
}
