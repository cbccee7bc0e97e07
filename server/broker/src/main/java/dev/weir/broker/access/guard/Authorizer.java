package dev.weir.broker.access.guard;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.access.store.AclIndex;
import dev.weir.broker.access.store.UserCredentials;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.LiveSettings;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out clients' rights from the catalog and the node's settings. Safe to use from any thread. */
public final class Authorizer {
    private static final Logger LOG = LoggerFactory.getLogger(Authorizer.class);

    private final Catalog catalog;
    private final Set<String> superusers;
    private final boolean allowsByDefault;
    private final LiveSettings settings;

    /** A connection's rights, kept until access changes. */
    private static final class CachedPermissions {
        @Nullable
        AccessState asOf;

        UserPermissions rights = UserPermissions.UNRESTRICTED;
        boolean denialLogged;
    }

    public Authorizer(Catalog catalog, LiveSettings settings) {
        this.settings = settings;
        this.catalog = catalog;
        // Kafka's super.users writes the prefix, and users bring the habit along.
        superusers = settings.get(SecuritySettings.SUPERUSERS).stream()
                .flatMap(names -> Stream.of(names.split(";")))
                .map(name -> name.strip().replaceFirst("^" + ClientLogin.USER_PREFIX, ""))
                .collect(Collectors.toUnmodifiableSet());
        allowsByDefault = SecuritySettings.aclDefault(settings.initial()) == SecuritySettings.AclDefault.ALLOW;
    }

    public UserPermissions rightsOf(String user, String host) {
        return rightsOf(user, host, catalog.access());
    }

    /** Call it on the connection's loop. */
    @SuppressWarnings("ReferenceEquality") // Each change makes a new object.
    public UserPermissions rightsOf(RequestExchange exchange) {
        AccessState state = catalog.access();
        CachedPermissions remembered =
                exchange.connection().attachment(CachedPermissions.class, CachedPermissions::new);
        if (remembered.asOf != state) {
            remembered.rights = rightsOf(
                    exchange.connection().login().user(), exchange.clientHost().replace("/", ""), state);
            remembered.asOf = state;
            remembered.denialLogged = false;
        }
        return remembered.rights;
    }

    private UserPermissions rightsOf(String user, String host, AccessState state) {
        if (superusers.contains(user)
                || state.users().getOrDefault(user, UserCredentials.NEW).superuser()) {
            return UserPermissions.UNRESTRICTED;
        }
        return new UserPermissions(
                List.of(
                        state.acls().forPrincipal(ClientLogin.USER_PREFIX + user),
                        state.acls().forPrincipal(AclIndex.EVERY_USER)),
                host,
                allowsByDefault);
    }

    /** For what no guard has looked into. Throws Kafka's exception for a denial. Call it on the connection's loop. */
    public void require(RequestExchange exchange, AclOperation operation, ResourceType type, String name) {
        if (!new GuardedRequest<>(rightsOf(exchange), this, exchange).authorize(operation, type, name)) {
            throw DeniedResponses.errorFor(type).exception("Not allowed: this needs " + operation);
        }
    }

    boolean wasDeleted(ClientLogin login) {
        return login.isByPassword() && !catalog.access().users().containsKey(login.user());
    }

    /** Clients retry, so only a connection's first denial is logged until access changes. */
    void logDenial(RequestExchange exchange, String denial) {
        CachedPermissions remembered =
                exchange.connection().attachment(CachedPermissions.class, CachedPermissions::new);
        if (!remembered.denialLogged) {
            remembered.denialLogged = true;
            LOG.info("Denied a request from {}: {}", exchange.clientHost(), denial);
        }
    }

    Catalog catalog() {
        return catalog;
    }

    boolean autoCreatesTopics() {
        return settings.get(NodeSettings.AUTO_CREATE_TOPICS_ENABLED);
    }
}
