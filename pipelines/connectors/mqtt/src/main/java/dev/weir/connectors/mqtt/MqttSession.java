package dev.weir.connectors.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** One connection. It does not reconnect by itself, since the client would then hide an outage. */
final class MqttSession implements MqttCallback, AutoCloseable {
    /** As many as there are packet ids. The pipeline's window is the real limit. */
    private static final int MOST_IN_FLIGHT = 65_535;

    private static final long DISCONNECT_MILLIS = 2000;
    private static final int SUFFIX_LENGTH = 21;

    /** Called on the client's thread, which reads no more until it returns. */
    interface Receiver {
        void receive(MqttSession session, String topic, MqttMessage message) throws InterruptedException, MqttException;
    }

    final MqttAsyncClient client;
    final ServerUrl url;

    /** Completes with the reason. */
    final CompletableFuture<Throwable> lost = new CompletableFuture<>();

    private final Receiver receiver;

    private MqttSession(ServerUrl url, String address, String clientId, Receiver receiver) throws MqttException {
        this.url = url;
        this.receiver = receiver;
        this.client = new MqttAsyncClient(address, clientId, new MemoryPersistence());
    }

    /** The id for the life of a component. */
    static String clientId(Config config) {
        byte[] random = new byte[SUFFIX_LENGTH];
        new SecureRandom().nextBytes(random);
        String suffix = Base64.getUrlEncoder().encodeToString(random).substring(0, SUFFIX_LENGTH);
        return config.get(MqttFields.CLIENT_ID)
                + (config.get(MqttFields.ID_SUFFIX).isPresent() ? suffix : "");
    }

    static MqttSession open(Config config, Context context, String clientId, boolean clean, Receiver receiver)
            throws ConnectException, InterruptedException {
        return ServerUrl.dialFirst(config.get(MqttFields.URLS), context, url -> {
            boolean secure = config.get(TlsBlock.FIELD).isEnabled()
                    || !Set.of("tcp", "mqtt", "ws").contains(url.scheme());
            MqttSession session = new MqttSession(url, addressOf(url, secure), clientId, receiver);
            try {
                session.client.setCallback(session);
                session.client.setManualAcks(true);
                session.client
                        .connect(optionsOf(config, url, secure, clean))
                        .waitForCompletion(
                                config.get(MqttFields.CONNECT_TIMEOUT).toMillis());
                return session;
            } catch (IOException | MqttException | RuntimeException e) {
                session.close();
                throw e;
            }
        });
    }

    @Override
    public void connectionLost(Throwable cause) {
        lost.complete(cause);
    }

    @Override
    public void messageArrived(String topic, MqttMessage message) throws MqttException {
        try {
            receiver.receive(this, topic, message);
        } catch (InterruptedException stopping) {
            // It stays unacknowledged. Throwing would close the connection, on which others have yet to be.
        }
    }

    @Override
    public void deliveryComplete(IMqttDeliveryToken token) {}

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            if (client.isConnected()) {
                client.disconnect(0).waitForCompletion(DISCONNECT_MILLIS);
            }
        } catch (MqttException e) {
            lost.complete(e);
        }
        try {
            client.disconnectForcibly(0, 0, false);
            client.close(true);
        } catch (MqttException e) {
            lost.complete(e);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static String addressOf(ServerUrl url, boolean secure) throws IOException {
        // The client cannot parse a name with an underscore, as those of containers often have.
        String server = url.host().contains("_")
                ? InetAddress.getByName(url.host()).getHostAddress() + ":" + url.port()
                : url.toString();
        if (!url.scheme().startsWith("ws")) {
            return (secure ? "ssl://" : "tcp://") + server;
        }
        String query = url.query().entrySet().stream()
                .map(pair -> pair.getKey() + "=" + URLEncoder.encode(pair.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        return (secure ? "wss://" : "ws://") + server + "/" + url.path() + (query.isEmpty() ? "" : "?" + query);
    }

    private static MqttConnectOptions optionsOf(Config config, ServerUrl url, boolean secure, boolean clean)
            throws IOException {
        MqttConnectOptions options = new MqttConnectOptions();
        // Left to itself it tries again with 3.1, and reports that failure in place of the real one.
        options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
        options.setCleanSession(clean);
        options.setMaxInflight(MOST_IN_FLIGHT);
        options.setKeepAliveInterval(config.get(MqttFields.KEEPALIVE));
        options.setConnectionTimeout(
                (int) Math.max(1, config.get(MqttFields.CONNECT_TIMEOUT).toSeconds()));
        String user = url.user().orElse(config.get(MqttFields.USER));
        String password = url.password().orElse(config.get(MqttFields.PASSWORD).reveal());
        if (!user.isEmpty()) {
            options.setUserName(user);
        }
        if (!user.isEmpty() && !password.isEmpty()) {
            options.setPassword(password.toCharArray());
        }
        Config will = config.get(MqttFields.WILL);
        if (will.get(MqttFields.WILL_ENABLED)) {
            options.setWill(
                    will.get(MqttFields.WILL_TOPIC),
                    will.get(MqttFields.WILL_PAYLOAD).getBytes(UTF_8),
                    will.get(MqttFields.WILL_QOS),
                    will.get(MqttFields.RETAINED));
        }
        options.setSocketFactory(
                secure
                        ? NoDelaySockets.secure(
                                config.get(TlsBlock.FIELD).context().getSocketFactory())
                        : NoDelaySockets.plain());
        return options;
    }
}
