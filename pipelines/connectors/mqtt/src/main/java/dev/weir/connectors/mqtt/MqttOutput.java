package dev.weir.connectors.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.messaging.PipelinedWrites;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.jspecify.annotations.Nullable;

/** Publishes a batch, and then waits for each confirmation. The server takes messages in order and refuses none but by hanging up. */
final class MqttOutput implements Output {
    private static final long CHECK_MILLIS = 200;
    private static final int LONGEST_TOPIC = 65_535;

    private final Config config;
    private final Context context;
    private final String clientId;
    private final AtomicReference<@Nullable MqttSession> session = new AtomicReference<>();

    private MqttOutput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.clientId = MqttSession.clientId(config);
    }

    static Output of(Config config, Context context) {
        return new MqttOutput(config, context);
    }

    @Override
    public OutputPolicy policy() {
        return PipelinedWrites.policy(
                OutputPolicy.Order.KEPT, config.get(MqttFields.MAX_IN_FLIGHT), config.get(BatchPolicy.FIELD));
    }

    @Override
    public Optional<String> address() {
        return Optional.of(ServerUrl.addresses(config.get(MqttFields.URLS)));
    }

    @Override
    public void connect() throws ConnectException, InterruptedException {
        close();
        session.set(MqttSession.open(config, context, clientId, true, (from, topic, message) -> {}));
    }

    @Override
    public void write(List<Message> batch) throws ConnectException, PartialWriteException, InterruptedException {
        MqttSession current = session.get();
        if (current == null) {
            throw new ConnectException("it is not connected");
        }
        PipelinedWrites.untilFailure(batch.size(), index -> publish(current, batch, index))
                .confirm(token -> await(current, token));
    }

    @Override
    public void close() {
        MqttSession last = session.getAndSet(null);
        if (last != null) {
            last.close();
        }
    }

    private IMqttDeliveryToken publish(MqttSession to, List<Message> batch, int index) throws ConnectException {
        String topic = checked(config.get(MqttFields.TOPIC).text(batch, index));
        boolean retained = config.get(MqttFields.RETAINED_INTERPOLATED)
                .map(flag -> parseFlag(flag.text(batch, index)))
                .orElse(config.get(MqttFields.RETAINED));
        try {
            return to.client.publish(topic, batch.get(index).bytes(), config.get(MqttFields.QOS), retained);
        } catch (MqttException e) {
            throw PipelinedWrites.lost(to.url, to.lost.getNow(e));
        }
    }

    /** In short waits, since the client's own swallows an interrupt, and misses a connection that is lost just then. */
    private void await(MqttSession to, IMqttDeliveryToken token) throws ConnectException, InterruptedException {
        long startNanos = System.nanoTime();
        while (true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            try {
                if (to.lost.isDone() && !token.isComplete()) {
                    throw PipelinedWrites.lost(to.url, to.lost.join());
                }
                token.waitForCompletion(CHECK_MILLIS);
                return;
            } catch (MqttException e) {
                Duration timeout = config.get(MqttFields.WRITE_TIMEOUT);
                if (e.getReasonCode() != MqttException.REASON_CODE_CLIENT_TIMEOUT) {
                    to.lost.complete(e);
                    throw PipelinedWrites.lost(to.url, e);
                } else if (!context.failuresAreRetried()
                        && !timeout.isZero()
                        && System.nanoTime() - startNanos > timeout.toNanos()) {
                    to.lost.complete(new IOException("no confirmation came within write_timeout"));
                }
            }
        }
    }

    /** The server would hang up on such a topic, and the client would fail every message of the connection. */
    private static String checked(String topic) {
        boolean illegal = topic.codePoints()
                .anyMatch(c -> c == '#'
                        || c == '+'
                        || Character.isISOControl(c)
                        || Character.getType(c) == Character.SURROGATE
                        || (c >= 0xFDD0 && c <= 0xFDEF)
                        || (c & 0xFFFE) == 0xFFFE);
        if (topic.isEmpty() || illegal || topic.getBytes(UTF_8).length > LONGEST_TOPIC) {
            throw new IllegalArgumentException(
                    "a topic must be from 1 to 65535 bytes of UTF-8, without +, # or a control character");
        }
        return topic;
    }

    private static boolean parseFlag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default ->
                throw new IllegalArgumentException("retained_interpolated gave '" + text + "', and not true or false");
        };
    }
}
