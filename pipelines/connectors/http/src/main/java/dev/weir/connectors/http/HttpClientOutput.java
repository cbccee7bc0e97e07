package dev.weir.connectors.http;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends each message, or each batch, as a request. */
final class HttpClientOutput implements Output {
    private static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);
    private static final Field<Boolean> PROPAGATE_RESPONSE = Field.withDefault(
            "propagate_response",
            Type.bool(),
            "false",
            "Pass each response on to the `http_server` request it came from.");

    private static final Field<List<Config>> MULTIPART = Field.withDefault(
            "multipart",
            Type.listOf(Type.block(ClientFields.PART_TYPE, ClientFields.PART_DISPOSITION, ClientFields.PART_BODY)),
            "[]",
            "Parts to send as the body, in place of the message.");

    static final Component COMPONENT = Component.output(
            "http_client",
            "Sends each message as a request. A batch's requests go one after another, and stop at the first that fails.",
            ClientFields.with(MAX_IN_FLIGHT, BatchPolicy.FIELD, PROPAGATE_RESPONSE, MULTIPART),
            HttpClientOutput::new);

    private final Config config;

    private final RequestSender requester;
    private final ReceiveBudget responses;

    /** Where a request went unanswered, until something answers there. */
    private volatile @Nullable HttpUrl suspect;

    private volatile boolean probed;

    private HttpClientOutput(Config config, Context context) throws IOException {
        this.config = config;

        this.responses = ReceiveBudget.of(context);
        RequestSender.Role role =
                config.get(PROPAGATE_RESPONSE) ? RequestSender.Role.PROPAGATING_OUTPUT : RequestSender.Role.OUTPUT;
        this.requester = new RequestSender(config, context, role, config.get(MULTIPART));
    }

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(config.get(MAX_IN_FLIGHT))
                .withBatching(config.get(BatchPolicy.FIELD));
    }

    /**
     * Opens a connection and sends nothing, since any request might have an effect. Writes wait for it, so it is as patient
     * as they would be, except right after a write has spent its own retries.
     */
    @Override
    public void connect() throws IOException, InterruptedException {
        HttpUrl url = suspect;
        if (url == null) {
            return;
        }
        HttpUrl server = config.get(ClientFields.PROXY_URL).orElse(url);
        int retries = probed ? config.get(ClientFields.RETRIES) : 0;
        probed = true;
        for (int attempt = 0; ; attempt++) {
            try (Socket socket = new Socket(Proxy.NO_PROXY)) {
                socket.connect(new InetSocketAddress(server.host(), server.port()), (int) Math.min(
                        Integer.MAX_VALUE, config.get(ClientFields.TIMEOUT).toMillis()));
                suspect = null;
                probed = false;
                return;
            } catch (IOException failure) {
                if (attempt == retries) {
                    throw new IOException(server + " cannot be reached", failure);
                }
            }
            Thread.sleep(config.get(ClientFields.RETRY_PERIOD).toMillis());
        }
    }

    @Override
    public void write(List<Message> batch) throws IOException, InterruptedException, PartialWriteException {
        try (ReceiveBudget.Share budget = responses.share()) {
            write(batch, budget);
        }
    }

    private void write(List<Message> batch, ReceiveBudget.Share budget)
            throws IOException, InterruptedException, PartialWriteException {
        if (config.get(ClientFields.BATCH_AS_MULTIPART)) {
            send(batch, budget);
            return;
        }
        for (int index = 0; index < batch.size(); index++) {
            try {
                send(List.of(batch.get(index)), budget);
            } catch (IOException | IllegalArgumentException failure) {
                throw PartialWriteException.stoppedAt(index, failure);
            }
        }
    }

    @Override
    public void close() {
        requester.close();
    }

    private void send(List<Message> messages, ReceiveBudget.Share budget) throws IOException, InterruptedException {
        try {
            requester.send(messages, budget).forEach(SyncResponse::answerWith);
        } catch (ClientTransport.Unanswered failure) {
            suspect = failure.url;
            throw failure;
        }
    }
}
