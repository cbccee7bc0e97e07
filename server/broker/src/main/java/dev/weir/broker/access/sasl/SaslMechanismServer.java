package dev.weir.broker.access.sasl;

import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/** One connection's SASL exchange in one mechanism. Each step may block. */
interface SaslMechanismServer {
    /** Returns the answer, or throws if the client is not who it says. */
    byte[] evaluateResponse(byte[] token) throws SaslException;

    /** Null until the client has proved it. */
    @Nullable
    String user();
}
