package dev.weir.schemas.client;

import java.io.IOException;

/** Carries one request to a registry. Safe to use from any thread. */
public interface RegistryTransport {
    record Reply(int status, String body) {}

    /**
     * Returns whatever the answer is, and throws if there is none.
     *
     * @param target the path below the registry's own, such as {@code /subjects?deleted=true}, already escaped
     * @param body JSON, or empty
     */
    Reply send(String method, String target, String body) throws IOException;
}
