package dev.weir.broker.access;

import dev.weir.broker.access.guard.ApiGuards;
import dev.weir.broker.access.guard.Authorizer;
import dev.weir.broker.access.guard.UserPermissions;
import dev.weir.broker.access.oidc.TokenVerdict;
import dev.weir.broker.access.quota.QuotaEnforcer;
import dev.weir.broker.access.sasl.SaslAuthenticator;
import dev.weir.broker.access.store.UserCredentials;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.settings.LiveSettings;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;

/** The way in to authentication, authorization and quotas. Safe to use from any thread. */
public final class AccessControl implements AutoCloseable {
    private final MetadataController controller;
    private final Authorizer authorizer;
    private final SaslAuthenticator authenticator;

    private AccessControl(MetadataController controller, Catalog catalog, LiveSettings settings) {
        this.controller = controller;
        authorizer = new Authorizer(catalog, settings);
        authenticator = new SaslAuthenticator(controller.catalog(), settings.initial());
    }

    /** Blocks while it stores the bootstrap user. Throws {@link IllegalStateException} if nobody could ever log in. */
    public static AccessControl start(MetadataController controller, Catalog catalog, LiveSettings settings) {
        BootstrapUser.ensure(controller, settings.initial());
        return new AccessControl(controller, catalog, settings);
    }

    /** Adds the APIs of access control to the handlers, and puts each behind its guard, with the routing between the two. */
    public List<ApiHandler<?>> guard(List<ApiHandler<?>> handlers, UnaryOperator<List<ApiHandler<?>>> routing) {
        List<ApiHandler<?>> all = new ArrayList<>(handlers);
        all.addAll(List.of(
                new DescribeAclsHandler(controller.catalog()),
                new CreateAclsHandler(controller),
                new DeleteAclsHandler(controller),
                new DescribeUsersHandler(controller.catalog()),
                new AlterUsersHandler(controller),
                new DescribeQuotasHandler(controller.catalog()),
                new AlterQuotasHandler(controller)));
        List<ApiHandler<?>> guarded = new ArrayList<>(
                ApiGuards.protect(new QuotaEnforcer(controller.catalog()).addTo(routing.apply(all)), authorizer));
        guarded.addAll(authenticator.handlers());
        return guarded;
    }

    public Authorizer authorizer() {
        return authorizer;
    }

    /** For a client outside the Kafka protocol, whose user is already established. */
    public UserPermissions rightsOf(String user, InetAddress client) {
        return authorizer.rightsOf(user, client.getHostAddress());
    }

    /** One for which the user has a credential, if there is any. */
    public String scramMechanismOf(String user) {
        return controller
                .catalog()
                .access()
                .users()
                .getOrDefault(user, UserCredentials.NEW)
                .credentials()
                .keySet()
                .stream()
                .sorted()
                .findFirst()
                .orElse(ScramMechanism.SCRAM_SHA_256)
                .mechanismName();
    }

    /** Blocks for some milliseconds, by design. */
    public boolean isPasswordOf(String user, String password) {
        return authenticator.isPasswordOf(user, password);
    }

    /** Checks a signature on this thread, and may complete on another. */
    public CompletableFuture<TokenVerdict> verifyToken(String token, long nowMillis) {
        return authenticator.verifyToken(token, nowMillis);
    }

    @Override
    public void close() {
        authenticator.close();
    }
}
