package dev.weir.broker.access;

import dev.weir.broker.access.sasl.PasswordHashes;
import dev.weir.broker.access.store.AccessRecords;
import dev.weir.broker.access.store.UserCredentials;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.nodesettings.OidcSettings;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the first superuser, without whom nobody could create another user. */
final class BootstrapUser {
    private static final Logger LOG = LoggerFactory.getLogger(BootstrapUser.class);

    private BootstrapUser() {}

    static void ensure(MetadataController controller, Settings settings) {
        settings.get(SecuritySettings.BOOTSTRAP_USER)
                .map(login -> login.split(":", 2))
                .ifPresent(login -> ensure(controller, login[0], login[1]));
        // A provider's users will do, if one of them can create the first ACL.
        boolean hasTokenSuperuser = settings.get(OidcSettings.OIDC_ISSUER).isPresent()
                && settings.get(SecuritySettings.SUPERUSERS).isPresent();
        if (settings.get(SecuritySettings.ENABLE_SASL)
                && !hasTokenSuperuser
                && controller.catalog().access().users().isEmpty()) {
            throw new IllegalStateException(
                    "enable_sasl is on, but there is no user. Create the first with WEIR_BOOTSTRAP_USER=NAME:PASSWORD"
                            + (settings.get(OidcSettings.OIDC_ISSUER).isPresent()
                                    ? ", or name a token's user in superusers"
                                    : ""));
        }
        if (!settings.get(SecuritySettings.ENABLE_SASL)
                && !settings.isSet(SecuritySettings.SUPERUSERS)
                && SecuritySettings.aclDefault(settings) == SecuritySettings.AclDefault.DENY
                && controller.catalog().access().acls().size() == 0) {
            LOG.warn(
                    "Every client will be refused: acl_default is deny, and there is no ACL. Name a certificate's subject in superusers, to create some");
        }
    }

    /** A superuser keeps its password, which may have been changed since. Anyone else of that name is replaced. */
    private static void ensure(MetadataController controller, String name, String password) {
        if (controller
                .catalog()
                .access()
                .users()
                .getOrDefault(name, UserCredentials.NEW)
                .superuser()) {
            return;
        }
        ApiError error = AlterUsersHandler.checkName(name);
        if (error.isSuccess()) {
            Map<ScramMechanism, ScramCredential> credentials = new HashMap<>();
            Stream.of(ScramMechanism.values())
                    .forEach(mechanism -> credentials.put(mechanism, PasswordHashes.hash(mechanism, password)));
            CompletableFuture<ApiError> stored = new CompletableFuture<>();
            controller.changeAccess(
                    current -> List.of(AccessRecords.putUser(name, new UserCredentials(true, credentials))),
                    stored::complete);
            error = stored.join();
        }
        if (error.isFailure()) {
            throw new IllegalStateException("cannot create the bootstrap user: " + error.message());
        }
        LOG.info("Created the superuser '{}'", name);
    }
}
