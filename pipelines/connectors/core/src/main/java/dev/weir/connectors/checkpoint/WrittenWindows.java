package dev.weir.connectors.checkpoint;

import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.SourceRecord;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which sliding windows a partition's pending records have been written in, so that its next reader does not write those
 * again with only some of their records. It follows the {@link AckRanges} in a commit's metadata, as
 * {@code " windows1:OFFSET:THROUGH:TIME:LAYOUT"}, with the time in nanoseconds since 1970 and the layout in hexadecimal.
 */
public final class WrittenWindows {
    private static final Pattern FORM =
            Pattern.compile(" windows1:(\\d{1,18}):(\\d{1,18}):(-?\\d{1,19}):([0-9a-f]{1,8})$");

    private Checkpoint.@Nullable Windows<Long> inherited;

    /** Replaces what is known. Metadata that is foreign, or about another offset, says nothing. */
    public void inherit(long committed, String metadata) {
        Matcher found = FORM.matcher(metadata);
        inherited = found.find() && Long.parseLong(found.group(1)) == committed
                ? new Checkpoint.Windows<>(
                        Long.parseLong(found.group(2)),
                        Instant.ofEpochSecond(0, new BigInteger(found.group(3)).longValue()),
                        Integer.parseUnsignedInt(found.group(4), 16))
                : null;
    }

    public void forget() {
        inherited = null;
    }

    public <P> SourceRecord<P> mark(long offset, SourceRecord<P> record) {
        return inherited == null || offset > inherited.through() ? record : record.withWrittenWindows(inherited);
    }

    /**
     * What to add to a commit's metadata. What was inherited stays until its records have all been read again.
     *
     * @param origin is taken from both offsets, for an input that counts from its commit
     */
    public String encode(long committed, Optional<Checkpoint.Windows<Long>> current, long origin) {
        return Stream.concat(current.stream(), Stream.ofNullable(inherited))
                .filter(windows -> windows.through() >= committed)
                .max(Comparator.comparing(Checkpoint.Windows<Long>::through))
                .map(windows -> String.format(
                        Locale.ROOT,
                        " windows1:%d:%d:%d:%x",
                        committed - origin,
                        windows.through() - origin,
                        Instant.EPOCH.until(windows.writtenBefore(), ChronoUnit.NANOS),
                        windows.layout()))
                .orElse("");
    }
}
