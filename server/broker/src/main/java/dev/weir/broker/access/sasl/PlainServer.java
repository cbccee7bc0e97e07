package dev.weir.broker.access.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.broker.catalog.Catalog;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import javax.security.sasl.SaslException;

/** RFC 4616: one token, of an identity to act as, a name and a password. */
final class PlainServer implements SaslMechanismServer {
    static final String MECHANISM = "PLAIN";

    private final Catalog catalog;

    PlainServer(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public CompletableFuture<Step> evaluateResponse(byte[] token, long nowMillis) throws SaslException {
        String[] fields = new String(token, UTF_8).split("\0", -1);
        if (fields.length != 3
                || !(fields[0].isEmpty() || fields[0].equals(fields[1]))
                || !PasswordHashes.matches(catalog.access().users(), fields[1], fields[2])) {
            throw new SaslException();
        }
        return CompletableFuture.completedFuture(new LoggedIn(new byte[0], fields[1], OptionalLong.empty()));
    }
}
