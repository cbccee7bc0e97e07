package dev.weir.connectors.amqp;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import dev.weir.pipeline.api.Config;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** A channel that one write has to itself, and the answers that it is owed. */
final class ConfirmingChannel {
    private static final int MOST_REMEMBERED_EXCHANGES = 1000;

    private record Unconfirmed(AmqpMessages.Publication publication, CompletableFuture<Optional<Exception>> failure) {}

    final AmqpSession session;

    private final Channel channel;
    private final Config declaration;
    private final Set<String> declared = new HashSet<>();
    private final ConcurrentNavigableMap<Long, Unconfirmed> unconfirmed = new ConcurrentSkipListMap<>();

    ConfirmingChannel(AmqpSession session, Config declaration) throws IOException {
        this.session = session;
        this.declaration = declaration;
        this.channel = session.connection()
                .openChannel()
                .orElseThrow(() -> new IOException("the server allows no more channels; lower max_in_flight"));
        channel.confirmSelect();
        channel.addConfirmListener(
                (number, multiple) -> settle(multiple ? 0 : number, number, Optional.empty()),
                (number, multiple) -> settle(
                        multiple ? 0 : number,
                        number,
                        Optional.of(new IOException("the server refused the message, as it does for a full queue"))));
        channel.addReturnListener(this::failReturned);
        channel.addShutdownListener(signal -> settle(0, Long.MAX_VALUE, Optional.of(signal)));
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    void declare(String exchange) throws IOException {
        if (declaration.get(AmqpFields.ENABLED) && !exchange.isEmpty() && !declared.contains(exchange)) {
            channel.exchangeDeclare(
                    exchange,
                    declaration.get(AmqpFields.EXCHANGE_TYPE),
                    declaration.get(AmqpFields.DURABLE),
                    false,
                    declaration.get(AmqpFields.ARGUMENTS));
            if (declared.size() == MOST_REMEMBERED_EXCHANGES) {
                declared.clear();
            }
            declared.add(exchange);
        }
    }

    /** Completes with the failure, if there is one. That is a {@link ShutdownSignalException} if the channel closed first. */
    CompletableFuture<Optional<Exception>> publish(AmqpMessages.Publication publication) {
        Unconfirmed owed = new Unconfirmed(publication, new CompletableFuture<>());
        try {
            declare(publication.exchange());
            unconfirmed.put(channel.getNextPublishSeqNo(), owed);
            channel.basicPublish(
                    publication.exchange(),
                    publication.key(),
                    publication.mandatory(),
                    publication.properties(),
                    publication.body());
        } catch (IOException | RuntimeException e) {
            owed.failure().complete(Optional.of(e));
            // The client has counted a message that the server never saw, so later confirmations would be taken for
            // others'.
            abort();
        }
        return owed.failure();
    }

    void abort() {
        try {
            channel.abort();
        } catch (IOException e) {
            settle(0, Long.MAX_VALUE, Optional.of(e));
        }
    }

    private void settle(long first, long last, Optional<Exception> failure) {
        Map<Long, Unconfirmed> settled = unconfirmed.subMap(first, true, last, true);
        settled.values().forEach(owed -> owed.failure().complete(failure));
        settled.clear();
    }

    /** A return comes before its confirmation and has no number, so every message that looks like it fails. */
    private void failReturned(Return returned) {
        Optional<Exception> failure = Optional.of(new IOException("no queue takes the key '" + returned.getRoutingKey()
                + "' of the exchange '" + returned.getExchange() + "'"));
        for (Unconfirmed owed : unconfirmed.values()) {
            AmqpMessages.Publication sent = owed.publication();
            if (sent.key().equals(returned.getRoutingKey())
                    && sent.exchange().equals(returned.getExchange())
                    && Arrays.equals(sent.body(), returned.getBody())) {
                owed.failure().complete(failure);
            }
        }
    }
}
