package dev.weir.broker.api;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;

import dev.weir.log.loop.Loop;
import org.jspecify.annotations.Nullable;

/** Who one connection's client is. Use it on the connection's loop. */
public final class ClientLogin {
    public static final String USER_PREFIX = "User:";
    public static final String ANONYMOUS = "ANONYMOUS";

    private @Nullable String user;
    private boolean byPassword;
    private boolean expires;
    private long expiresAtNanos;
    private @Nullable String failure;
    private boolean expectsBareTokens;

    private ClientLogin(@Nullable String user) {
        this.user = user;
    }

    /** Of a client that has yet to prove who it is. */
    public static ClientLogin pending() {
        return new ClientLogin(null);
    }

    public static ClientLogin anonymous() {
        return new ClientLogin(ANONYMOUS);
    }

    public boolean isComplete() {
        return user != null;
    }

    /** The user of a password, a token or a certificate, or {@link #ANONYMOUS}. */
    public String user() {
        return requireNonNull(user, "the client has not logged in");
    }

    /** As ACLs name it. */
    public String principal() {
        return USER_PREFIX + user();
    }

    /** Whether the user is one that the cluster stores, and may delete. */
    public boolean isByPassword() {
        return byPassword;
    }

    public void completeByPassword(String name) {
        complete(name);
        byPassword = true;
    }

    /** From then on the client may do nothing but log in again. */
    public void expireAt(long nanos) {
        expires = true;
        expiresAtNanos = nanos;
    }

    public boolean expires() {
        return expires;
    }

    public boolean hasExpired(Loop loop) {
        return expires && loop.nowNanos() - expiresAtNanos >= 0;
    }

    public void complete(String name) {
        invariant(user == null, "a connection changed its user");
        user = name;
        expectsBareTokens = false;
    }

    /** The connection is closed once the present request has been answered. */
    public void fail(String reason) {
        failure = reason;
    }

    public @Nullable String failure() {
        return failure;
    }

    /** After version 0 of SaslHandshake, tokens travel without Kafka's headers. */
    public void expectBareTokens() {
        expectsBareTokens = true;
    }

    public boolean expectsBareTokens() {
        return expectsBareTokens;
    }
}
