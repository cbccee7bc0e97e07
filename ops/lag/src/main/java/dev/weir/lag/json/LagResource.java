package dev.weir.lag.json;

import static java.util.Objects.requireNonNullElse;

import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a client that knows only a Kafka address gets Weir's own figures: it asks DescribeConfigs for a topic of this
 * reserved name, and the values of the answer, in the order of their names, are a report in JSON. Any stock admin
 * client can ask that. Other brokers answer that there is no such topic, and since it is never listed, no tool meets it.
 */
public final class LagResource {
    public static final String NAME = "__weir_lag";

    private static final String PIECE_PREFIX = "weir.lag.";
    private static final String FAILURE = "weir.lag.error";

    /** The protocol's strings end at 32,767 bytes. */
    private static final int PIECE_CHARS = 32_000;

    private LagResource() {}

    public static Map<String, String> entriesOf(LagReport report) {
        Map<String, String> entries = new LinkedHashMap<>();
        LagJson.inPieces(report).forEachRemaining(json -> {
            for (int at = 0; at < json.length(); at += PIECE_CHARS) {
                entries.put(
                        PIECE_PREFIX + entries.size(), json.substring(at, Math.min(json.length(), at + PIECE_CHARS)));
            }
        });
        return entries;
    }

    /** Not an error code, which a client would take for the answer of another kind of broker. */
    public static Map<String, String> entriesOfFailure(Throwable failure) {
        String reason = requireNonNullElse(failure.getCause(), failure).getMessage();
        return Map.of(FAILURE, requireNonNullElse(reason, failure.toString()));
    }

    /** Empty if the entries are those of an ordinary topic. */
    public static Optional<LagReport> reportOf(Function<String, @Nullable String> valueOfEntry) {
        String failure = valueOfEntry.apply(FAILURE);
        if (failure != null) {
            throw new LagUnavailableException("The broker cannot compute lag: " + failure);
        }
        List<String> pieces = new ArrayList<>();
        for (String piece; (piece = valueOfEntry.apply(PIECE_PREFIX + pieces.size())) != null; ) {
            pieces.add(piece);
        }
        return pieces.isEmpty() ? Optional.empty() : Optional.of(LagJsonReader.read(String.join("", pieces)));
    }
}
