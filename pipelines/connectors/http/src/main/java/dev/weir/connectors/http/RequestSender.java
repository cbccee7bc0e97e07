package dev.weir.connectors.http;

import static dev.weir.connectors.http.ClientFields.BACKOFF_ON;
import static dev.weir.connectors.http.ClientFields.DROP_ON;
import static dev.weir.connectors.http.ClientFields.EXTRACT_HEADERS;
import static dev.weir.connectors.http.ClientFields.FOLLOW_REDIRECTS;
import static dev.weir.connectors.http.ClientFields.MAX_RETRY_BACKOFF;
import static dev.weir.connectors.http.ClientFields.RETRIES;
import static dev.weir.connectors.http.ClientFields.RETRY_PERIOD;
import static dev.weir.connectors.http.ClientFields.SUCCESSFUL_ON;
import static dev.weir.connectors.http.ClientFields.TIMEOUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.http.ClientTransport.Answer;
import dev.weir.oauth.TokenEndpoint;
import dev.weir.oauth.TokenSource;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.RateLimit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sends one request for a message or a batch, with Benthos's rules for retries. Safe to use from any thread. */
final class RequestSender implements AutoCloseable {
    private static final int QUOTED_BODY_CHARS = 1000;
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Pattern FIXED_HOST = Pattern.compile("(?is)\\s*https?://[^/?$]+([/?].*)?");

    /** What the request is for. */
    enum Role {
        PROCESSOR,
        OUTPUT,
        /** An output with {@code propagate_response}. */
        PROPAGATING_OUTPUT,
        INPUT,
        /** An input with {@code stream}. */
        STREAMING_INPUT;

        boolean isInput() {
            return this == INPUT || this == STREAMING_INPUT;
        }

        boolean isOutput() {
            return this == OUTPUT || this == PROPAGATING_OUTPUT;
        }
    }

    private final Config config;
    private final Context context;
    private final Role role;
    private final List<Config> parts;
    private final RateLimit limit;
    private final Optional<TokenSource> tokens;
    private final Optional<String> jwt;
    private final LongConsumer latency;
    private final Map<Integer, LongConsumer> countersByClass = new ConcurrentHashMap<>();
    private final ClientTransport transport;

    /** {@code parts} is the blocks of the field {@code multipart} */
    RequestSender(Config config, Context context, Role role, List<Config> parts) throws IOException {
        this.config = config;
        this.tokens = config.get(ClientFields.OAUTH2).map(TokenEndpoint::tokens);
        this.jwt = SignedJwt.tokenFor(config);
        this.context = context;
        this.role = role;
        this.parts = parts;
        this.limit = config.get(ClientFields.RATE_LIMIT).map(context::resource).orElse(() -> Duration.ZERO);
        this.latency = context.timer("http_request_latency_ns", Map.of());
        this.transport = new ClientTransport(config);
    }

    /** Returns the response's messages, if they are used. */
    List<Message> send(List<Message> messages, ReceiveBudget.Share budget) throws IOException, InterruptedException {
        Answer answer = answerTo(messages, budget);
        return role == Role.OUTPUT
                ? List.of()
                : messagesOf(answer, role.isInput() ? List.of(Message.of("")) : messages);
    }

    /** As in Benthos, each attempt computes the request anew. */
    Answer answerTo(List<Message> messages, ReceiveBudget.Share budget) throws IOException, InterruptedException {
        Duration wait = config.get(RETRY_PERIOD);
        for (int retriesLeft = config.get(RETRIES); ; retriesLeft--) {
            limit.acquire();
            try {
                ClientRequest request = ClientRequest.of(config, parts, messages, role.isInput());
                request = jwt.map(request::withBearer).orElse(request);
                return attempt(
                        tokens.isPresent() ? request.withBearer(tokens.get().token()) : request, budget);
            } catch (IOException failure) {
                int status = failure instanceof Refused refused ? refused.status : 0;
                if (retriesLeft == 0
                        || config.get(DROP_ON).contains(status)
                        || failure instanceof ReceiveBudget.Exceeded) {
                    throw failure;
                }
                boolean backsOff = config.get(BACKOFF_ON).contains(status);
                Thread.sleep((backsOff ? wait : config.get(RETRY_PERIOD)).toMillis());
                wait = backsOff ? Collections.min(List.of(wait.multipliedBy(2), config.get(MAX_RETRY_BACKOFF))) : wait;
            }
        }
    }

    @Override
    public void close() {
        transport.close();
    }

    private Answer attempt(ClientRequest first, ReceiveBudget.Share budget) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        try {
            ClientRequest request = first;
            for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
                if (config.get(OAuth1Signer.FIELD).isPresent()
                        && request.url().origin().equals(first.url().origin())) {
                    request.headers()
                            .put(
                                    "Authorization",
                                    config.get(OAuth1Signer.FIELD).get().authorize(request));
                }
                Answer answer = exchange(request, redirects == 0, startNanos, budget);
                String location = answer.headers().get("Location");
                if (location == null || !follows(answer.status())) {
                    return checked(first, answer, redirects == 0);
                }
                request = request.redirected(answer.status(), nextUrl(request.url(), location));
            }
            throw new IOException(first.url() + " redirected the request more than " + MAX_REDIRECTS + " times");
        } finally {
            latency.accept(System.nanoTime() - startNanos);
        }
    }

    private Answer exchange(ClientRequest request, boolean isFirst, long startNanos, ReceiveBudget.Share budget)
            throws IOException, InterruptedException {
        Duration timeout = config.get(TIMEOUT);
        long spentMillis = isFirst ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        long leftMillis = timeout.isZero() ? 0 : Math.max(1, timeout.toMillis() - spentMillis);
        try {
            return role == Role.STREAMING_INPUT
                    ? transport.open(request, leftMillis, this::succeeds)
                    : transport.send(request, leftMillis, status -> role != Role.OUTPUT && succeeds(status), budget);
        } catch (ClientTransport.Unanswered failure) {

            throw isFirst && hasFixedHost() ? failure : new IOException(context.describe(failure));
        }
    }

    /** A host that only one message names says nothing about the others, so it must not pass for an outage. */
    private boolean hasFixedHost() {
        return FIXED_HOST.matcher(config.get(ClientFields.URL).toString()).matches();
    }

    /** The other redirects turn the request into a GET without a body, whose success would deliver nothing. */
    private boolean follows(int status) {
        return config.get(FOLLOW_REDIRECTS)
                && (role.isOutput() ? status == 307 || status == 308 : REDIRECTS.contains(status));
    }

    private static HttpUrl nextUrl(HttpUrl from, String location) throws IOException {
        try {
            HttpUrl next = from.resolve(HeaderBytes.text(location));
            if (from.isSecure() && !next.isSecure()) {
                throw new IOException(from + " redirected the request to " + next + ", which is not encrypted");
            }
            return next;
        } catch (IllegalArgumentException quotesTheLocation) {
            throw new IOException(from + " redirected the request to a malformed location");
        }
    }

    private boolean succeeds(int status) {
        // Whoever uses the response can act on a redirect that was not followed. An output alone would lose the
        // message.
        boolean passesRedirectsOn = !config.get(FOLLOW_REDIRECTS) && role != Role.OUTPUT;
        return !config.get(DROP_ON).contains(status)
                && !config.get(BACKOFF_ON).contains(status)
                && (status / 100 == 2
                        || config.get(SUCCESSFUL_ON).contains(status)
                        || (status / 100 == 3 && passesRedirectsOn));
    }

    private Answer checked(ClientRequest request, Answer answer, boolean isFirst) throws IOException {
        int status = answer.status();
        countersByClass
                .computeIfAbsent(
                        status / 100, hundreds -> context.counter("http_request_code_" + hundreds + "xx", Map.of()))
                .accept(1);
        if (succeeds(status)) {
            return answer;
        }
        // Cut only afterwards, or half a secret would stay.
        String body =
                SecretEchoes.remove(request, new String(answer.body(), UTF_8)).replace("\n", "");
        String advice = role.isOutput() && status >= 301 && status <= 303
                ? " (an output follows only 307 and 308, which keep the body; correct the url, or list " + status
                        + " in successful_on if the server has stored the message)"
                : "";
        Refused refused = new Refused(
                status,
                metadataOf(answer),
                "HTTP request returned unexpected response code (%d): %d %s, Error: %s%s"
                        .formatted(
                                status,
                                status,
                                answer.reason(),
                                body.substring(0, Math.min(body.length(), QUOTED_BODY_CHARS)),
                                advice));
        boolean isOutage = status == 503
                && role.isOutput()
                && isFirst
                && hasFixedHost()
                && !config.get(DROP_ON).contains(status)
                && !config.get(BACKOFF_ON).contains(status);
        throw isOutage ? new ClientTransport.Unanswered(request.url(), "is unavailable", refused) : refused;
    }

    private List<Message> messagesOf(Answer answer, List<Message> sent) throws IOException {
        List<byte[]> bodies = Multipart.split(answer.headers().get("Content-Type"), answer.body());
        if (bodies.isEmpty() && role == Role.PROCESSOR) {
            throw new IOException("the multipart response has no parts");
        }
        Map<String, Object> metadata = metadataOf(answer);
        List<Message> messages = new ArrayList<>();
        for (byte[] body : bodies) {
            Message request = sent.get(messages.size() < sent.size() ? messages.size() : 0);
            // Messages that get no part of their own must still travel on in one, for the requests that wait for them.
            Message message = bodies.size() < sent.size() && messages.isEmpty()
                    ? Message.combine(
                            Stream.concat(Stream.of(request), sent.stream().skip(bodies.size()))
                                    .toList(),
                            body)
                    : request.withBytes(body);
            messages.add(withMore(message, metadata));
        }
        return messages;
    }

    Map<String, Object> metadataOf(Answer answer) {
        Map<String, Object> metadata = new LinkedHashMap<>();
        for (String name : answer.headers().getFieldNamesCollection()) {
            String lowerCase = name.toLowerCase(Locale.ROOT);
            if (config.get(EXTRACT_HEADERS).matches(lowerCase)) {
                List<String> values = answer.headers().getValuesList(name).stream()
                        .map(HeaderBytes::text)
                        .toList();
                metadata.put(lowerCase, values.size() == 1 ? values.get(0) : values);
            }
        }
        metadata.put("http_status_code", (long) answer.status());
        return metadata;
    }

    static Message withMore(Message message, Map<String, Object> metadata) {
        Map<String, Object> all = new LinkedHashMap<>(message.metadata());
        all.putAll(metadata);
        return message.withMetadata(Collections.unmodifiableMap(all));
    }

    /** The server answered, with a status that is not a success. */
    static final class Refused extends IOException {
        private static final long serialVersionUID = 1;

        private final int status;
        private final transient Map<String, Object> metadata;

        private Refused(int status, Map<String, Object> metadata, String message) {
            super(message);
            this.status = status;
            this.metadata = metadata;
        }

        /** Gives the message the status, and the headers that {@code extract_headers} picks. */
        Message annotate(Message message) {
            return withMore(message, metadata);
        }
    }
}
