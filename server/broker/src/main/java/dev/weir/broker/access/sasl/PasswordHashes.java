package dev.weir.broker.access.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.broker.access.store.UserCredentials;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Map;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;

/** Makes and checks salted hashes. PLAIN and HTTP use the same ones as SCRAM, so no password is ever stored. */
public final class PasswordHashes {
    private static final int ITERATIONS = 4096;
    private static final byte[] DECOY_SECRET = ScramFormatter.secureRandomBytes(new SecureRandom());

    /** The Java client's salts are about this many digits in base 36. */
    private static final int SALT_LENGTH = 25;

    private PasswordHashes() {}

    public static ScramFormatter formatter(ScramMechanism mechanism) {
        try {
            return new ScramFormatter(mechanism);
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("This JDK lacks " + mechanism.macAlgorithm(), missing);
        }
    }

    public static ScramCredential hash(ScramMechanism mechanism, String password) {
        return formatter(mechanism).generateCredential(password, ITERATIONS);
    }

    /** Any of the user's credentials will do. An unknown user takes as long to refuse as one that has both. */
    static boolean matches(Map<String, UserCredentials> users, String name, String password) {
        boolean matches = false;
        for (ScramMechanism mechanism : ScramMechanism.values()) {
            ScramCredential stored = credentialOf(users, name, mechanism);
            ScramFormatter formatter = formatter(mechanism);
            try {
                matches = matches
                        || (!password.isEmpty()
                                && MessageDigest.isEqual(
                                        stored.serverKey(),
                                        formatter.serverKey(formatter.saltedPassword(
                                                password, stored.salt(), stored.iterations()))));
            } catch (GeneralSecurityException refused) {
                throw new IllegalStateException("This JDK cannot compute " + mechanism.macAlgorithm(), refused);
            }
        }
        return matches;
    }

    /** Where there is none, a decoy that no password fits, so that a client cannot tell which names exist. */
    static ScramCredential credentialOf(Map<String, UserCredentials> users, String name, ScramMechanism mechanism) {
        ScramCredential stored =
                users.getOrDefault(name, UserCredentials.NEW).credentials().get(mechanism);
        if (stored != null) {
            return stored;
        }
        ScramFormatter formatter = formatter(mechanism);
        byte[] steady = formatter.hash((new String(DECOY_SECRET, UTF_8) + name).getBytes(UTF_8));
        byte[] salt = new BigInteger(1, steady)
                .toString(Character.MAX_RADIX)
                .substring(1, 1 + SALT_LENGTH)
                .getBytes(UTF_8);
        return formatter.generateCredential(salt, formatter.secureRandomBytes(), ITERATIONS);
    }
}
