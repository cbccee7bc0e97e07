package dev.weir.broker.api;

import dev.weir.log.loop.Loop;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.ApiMessage;

/** One request, from its arrival to its reply. */
public interface RequestExchange {
    short version();

    /** Empty if the client sent none. */
    String clientId();

    /** The client's address as Kafka shows it, such as {@code /127.0.0.1}. */
    String clientHost();

    /** The shard that owns the connection. */
    Loop loop();

    ClientConnection connection();

    /** For a handler that reads or creates topics which the request does not name: those for which the client may. It holds for this request alone. */
    default Predicate<String> permittedTopics() {
        return topic -> true;
    }

    /**
     * Ends the exchange. Callable from any thread, also after the connection has closed. A field that this version
     * lacks must be left at its default, unless the schema marks it ignorable.
     */
    void reply(ApiMessage response);

    /** Ends the exchange with no reply, as {@code acks=0} asks. Callable from any thread. */
    void finishSilently();

    /** Ends the exchange by closing the connection, once earlier replies are sent. Callable from any thread. */
    void disconnect(String reason);

    /** Runs the action on {@link #loop()} if the connection closes before the exchange ends. Call it there. */
    void onDisconnect(Runnable action);
}
