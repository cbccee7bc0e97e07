package dev.weir.connectors.mqtt;

import dev.weir.connectors.messaging.AckSender;
import dev.weir.connectors.messaging.PipelinedWrites;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.paho.client.mqttv3.IMqttActionListener;
import org.eclipse.paho.client.mqttv3.IMqttToken;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.jspecify.annotations.Nullable;

/** Subscribes to topics. In a session that the server keeps, a message is acknowledged once it and all before it are written. */
final class MqttInput implements Input {
    private static final int REFUSED = 0x80;

    /** A message that is owed an acknowledgement. */
    private static final class Receipt {
        final MqttSession session;
        final int id;
        final int qos;
        boolean settled;

        Receipt(MqttSession session, MqttMessage message) {
            this.session = session;
            this.id = message.getId();
            this.qos = message.getQos();
        }
    }

    private final Config config;
    private final Context context;
    private final String clientId;
    private final boolean clean;
    private final AckSender<Receipt> acks;
    private final AtomicReference<@Nullable MqttSession> session = new AtomicReference<>();

    /** The protocol wants acknowledgements in the order of arrival. */
    private final Queue<Receipt> owed = new ConcurrentLinkedQueue<>();

    private MqttInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.clientId = MqttSession.clientId(config);
        this.clean = config.get(MqttFields.CLEAN_SESSION);
        this.acks = AckSender.start(context, Duration.ZERO, this::acknowledge);
    }

    static Input of(Config config, Context context) {
        return new MqttInput(config, context);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, MqttException, ExecutionException {
        disconnect();
        // A session's backlog may fill the pipeline before the subscription is confirmed, and the confirmation then
        // waits behind it.
        MqttSession opened = MqttSession.open(config, context, clientId, clean, (from, topic, message) -> {
            intake.connected();
            receive(intake, from, topic, message);
        });
        session.set(opened);
        subscribe(opened, intake);
        throw PipelinedWrites.lost(opened.url, opened.lost.get());
    }

    @Override
    public void close() {
        acks.close();
        disconnect();
    }

    private void subscribe(MqttSession opened, Intake intake) throws MqttException {
        List<String> topics = config.get(MqttFields.TOPICS);
        int[] qos = new int[topics.size()];
        // With 2, the server would forget a message as soon as the client has it in memory.
        Arrays.fill(qos, Math.min(config.get(MqttFields.QOS), clean ? 2 : 1));
        opened.client.subscribe(topics.toArray(String[]::new), qos, topics, new IMqttActionListener() {
            @Override
            public void onSuccess(IMqttToken token) {
                int refused =
                        Arrays.stream(token.getGrantedQos()).boxed().toList().indexOf(REFUSED);
                if (refused >= 0) {
                    onFailure(token, new IOException("the server refused the subscription to " + topics.get(refused)));
                } else {
                    intake.connected();
                }
            }

            @Override
            public void onFailure(IMqttToken token, Throwable cause) {
                opened.lost.complete(cause);
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Such a message cannot come again, whatever becomes of it.
    private void receive(Intake intake, MqttSession from, String topic, MqttMessage received)
            throws InterruptedException, MqttException {
        Message message = Message.of(
                received.getPayload(),
                Map.of(
                        "mqtt_topic",
                        topic,
                        "mqtt_qos",
                        (long) received.getQos(),
                        "mqtt_retained",
                        received.isRetained(),
                        "mqtt_duplicate",
                        received.isDuplicate(),
                        "mqtt_message_id",
                        (long) received.getId()));
        if (clean || received.getQos() == 0) {
            // Holding the acknowledgement back would save nothing, and have the server drop messages sooner.
            intake.submit(List.of(message));
            from.client.messageArrivedComplete(received.getId(), received.getQos());
        } else {
            Receipt receipt = new Receipt(from, received);
            owed.add(receipt);
            acks.submit(intake, message, receipt, config.get(MqttFields.SERVER_WINDOW));
        }
    }

    /** The protocol has no refusal, so a message that is given up is acknowledged too. */
    private void acknowledge(List<AckSender.Outcome<Receipt>> outcomes) {
        outcomes.forEach(outcome -> outcome.receipt().settled =
                outcome.written() || outcome.refusal().isPresent());
        for (Receipt first = owed.peek();
                first != null && (first.settled || first.session.lost.isDone());
                first = owed.peek()) {
            owed.remove();
            try {
                if (!first.session.lost.isDone()) {
                    first.session.client.messageArrivedComplete(first.id, first.qos);
                }
            } catch (MqttException e) {
                first.session.lost.complete(e);
            }
        }
    }

    private void disconnect() {
        MqttSession last = session.getAndSet(null);
        if (last != null) {
            last.close();
        }
    }
}
