package dev.weir.connectors.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import dev.weir.connectors.messaging.PipelinedWrites;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;

/** One connection. It does not recover by itself, since the client would then hide an outage. */
record AmqpSession(Connection connection, ServerUrl url) implements AutoCloseable {
    private static final int CLOSE_MILLIS = 2000;
    private static final int ANSWER_MILLIS = 30_000;

    /** RabbitMQ's own limit. The client's is lower, and it would hang up on the same message each time. */
    private static final int LARGEST_BODY = 512 << 20;

    static AmqpSession open(Config config, Context context) throws ConnectException, InterruptedException {
        return ServerUrl.dialFirst(config.get(AmqpFields.URLS), context, url -> {
            Connection connection = factoryFor(url, config.get(TlsBlock.FIELD))
                    .newConnection(context.logger().getName());
            connection.addBlockedListener(
                    reason -> context.logger().warn("{} takes no messages for now: {}", url, reason),
                    () -> context.logger().info("{} takes messages again", url));
            return new AmqpSession(connection, url);
        });
    }

    /** In the server's own words, and as a {@link ConnectException} if more than a channel has failed. */
    IOException explain(Exception failure) {
        Throwable cause = failure instanceof IOException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof ShutdownSignalException signal && signal.getReason() instanceof AMQP.Channel.Close close) {
            return new IOException(url + " says: " + close.getReplyText());
        }
        return cause instanceof ShutdownSignalException || cause instanceof SocketException || !connection.isOpen()
                ? PipelinedWrites.lost(url, cause)
                : new IOException(cause.getMessage(), cause);
    }

    /** Closing writes to the socket, which blocks for as long as a server that does not read has it full. */
    @Override
    public void close() {
        Thread closer = new Thread(() -> connection.abort(CLOSE_MILLIS), "weir-amqp-close");
        closer.setDaemon(true);
        closer.start();
        try {
            closer.join(2L * CLOSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static ConnectionFactory factoryFor(ServerUrl url, TlsBlock tls) throws IOException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(url.host());
        factory.setPort(url.port());
        factory.setVirtualHost(url.path().isEmpty() ? "/" : url.path());
        url.user().ifPresent(factory::setUsername);
        url.password().ifPresent(factory::setPassword);
        factory.setRequestedHeartbeat(Integer.parseInt(url.query().getOrDefault("heartbeat", "10")));
        factory.setConnectionTimeout(Integer.parseInt(url.query().getOrDefault("connection_timeout", "30000")));
        factory.setRequestedChannelMax(Integer.parseInt(url.query().getOrDefault("channel_max", "2047")));
        factory.setChannelRpcTimeout(ANSWER_MILLIS);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setMaxInboundMessageBodySize(LARGEST_BODY);
        factory.setThreadFactory(task -> {
            Thread thread = new Thread(task, "weir-amqp");
            thread.setDaemon(true);
            return thread;
        });
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            /** The component reports it, with its label. */
            @Override
            public void handleUnexpectedConnectionDriverException(Connection connection, Throwable exception) {}
        });
        if (tls.isEnabled() || url.scheme().equals("amqps")) {
            // The context checks the host's name, unless the config says not to.
            factory.setSocketFactory(tls.context().getSocketFactory());
        }
        if (tls.isEnabled() && url.user().isEmpty()) {
            factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        }
        return factory;
    }
}
