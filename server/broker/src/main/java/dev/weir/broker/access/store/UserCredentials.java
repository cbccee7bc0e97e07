package dev.weir.broker.access.store;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/** Someone who can log in. A user exists for as long as it has a credential. */
public record UserCredentials(boolean superuser, Map<ScramMechanism, ScramCredential> credentials) {
    public static final UserCredentials NEW = new UserCredentials(false, Map.of());

    public UserCredentials {
        credentials = Collections.unmodifiableMap(new TreeMap<>(credentials));
    }

    /** Null removes the mechanism's credential. */
    public UserCredentials with(ScramMechanism mechanism, @Nullable ScramCredential credential) {
        Map<ScramMechanism, ScramCredential> next = new HashMap<>(credentials);
        next.compute(mechanism, (unused, old) -> credential);
        return new UserCredentials(superuser, next);
    }

    /** By its code in the protocol and in storage. */
    public static Optional<ScramMechanism> mechanism(byte code) {
        return Stream.of(ScramMechanism.values())
                .filter(each -> each.type() == code)
                .findFirst();
    }
}
