package dev.weir.nodesettings;

import dev.weir.settings.Settings;
import java.io.IOException;
import java.util.Optional;
import org.apache.kafka.common.security.ssl.SslPrincipalMapper;

/** Finds the user that a client certificate stands for, by Kafka's rules. Safe to use from any thread. */
public final class CertificateUsers {
    private final SslPrincipalMapper rules;

    /** Throws {@link IllegalArgumentException} for a rule that does not parse. */
    public CertificateUsers(Settings settings) {
        rules = SslPrincipalMapper.fromRules(
                settings.get(SecuritySettings.TLS_PRINCIPAL_MAPPING_RULES).orElse("DEFAULT"));
    }

    /** Empty if no rule gives the subject a name. */
    public Optional<String> userOf(String subject) {
        try {
            return Optional.of(rules.getName(subject)).filter(name -> !name.isEmpty());
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException noName) {
            // The last two come from a replacement that names a group which its pattern lacks.
            return Optional.empty();
        }
    }

    public static String refusalOf(String subject) {
        return "no rule in " + SecuritySettings.TLS_PRINCIPAL_MAPPING_RULES + " gives a user for the certificate '"
                + subject + "'";
    }
}
