package dev.weir.broker.api;

import dev.weir.log.loop.Loop;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * An exchange whose response passes through a layer in front of the handler, on whichever thread replies.
 *
 * @param amendment may change the response in place
 * @param insteadOfSilence a reason to close the connection where the handler sends no reply, or null
 */
public record AmendedExchange(
        RequestExchange inner,
        Consumer<ApiMessage> amendment,
        @Nullable String insteadOfSilence,
        Predicate<String> permittedTopics)
        implements RequestExchange {
    public AmendedExchange(RequestExchange inner, Consumer<ApiMessage> amendment, @Nullable String insteadOfSilence) {
        this(inner, amendment, insteadOfSilence, inner.permittedTopics());
    }

    @Override
    public void reply(ApiMessage response) {
        amendment.accept(response);
        inner.reply(response);
    }

    @Override
    public void finishSilently() {
        if (insteadOfSilence == null) {
            inner.finishSilently();
        } else {
            inner.disconnect(insteadOfSilence);
        }
    }

    @Override
    public short version() {
        return inner.version();
    }

    @Override
    public String clientId() {
        return inner.clientId();
    }

    @Override
    public String clientHost() {
        return inner.clientHost();
    }

    @Override
    public Loop loop() {
        return inner.loop();
    }

    @Override
    public ClientConnection connection() {
        return inner.connection();
    }

    @Override
    public void disconnect(String reason) {
        inner.disconnect(reason);
    }

    @Override
    public void onDisconnect(Runnable action) {
        inner.onDisconnect(action);
    }
}
