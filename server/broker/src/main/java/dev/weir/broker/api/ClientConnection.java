package dev.weir.broker.api;

import java.util.function.Supplier;

/** What handlers may know of the connection that a request came on. Use it on the connection's loop. */
public interface ClientConnection {
    /** The listener that it came in on. */
    KafkaListener listener();

    /** Who the client is. */
    ClientLogin login();

    /** Starts no further request for this long, which is how a client is held to its quota. */
    void pause(long millis);

    /** This connection's one instance of the type. If it is a {@link Resource}, it is closed with the connection. */
    <T> T attachment(Class<T> type, Supplier<T> create);

    /** How many requests have arrived, started or not. Callable from any thread. */
    long requestsReceived();

    /** The place of the request that is being handled now among those received, counted from 1. */
    long requestsStarted();

    /**
     * Counts memory that the request being handled now holds beside its own bytes, until its exchange ends. Call it
     * before that can happen.
     */
    void chargeRequest(int bytes);

    /** State that must not outlive its connection. */
    interface Resource {
        void close();
    }
}
