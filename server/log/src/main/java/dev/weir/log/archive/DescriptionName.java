package dev.weir.log.archive;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one version of a partition's description. No version replaces another under its name, so a write that lands late
 * hides nothing newer.
 *
 * @param index the last journal entry that it shows
 * @param fingerprint lets a new leader tell from a listing that it is still right
 */
public record DescriptionName(PartitionId partition, int leaderEpoch, long index, long fingerprint) {
    /** It holds across lanes, since a partition's epoch rises when it moves. */
    public static final Comparator<DescriptionName> NEWEST_LAST =
            Comparator.comparingInt(DescriptionName::leaderEpoch).thenComparingLong(DescriptionName::index);

    private static final Pattern FORM = Pattern.compile(
            "(\\p{XDigit}{16})(\\p{XDigit}{16})-(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,18})\\.(\\p{XDigit}{16})\\.description");

    /** Empty for a name that Weir did not give. */
    public static Optional<DescriptionName> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        TopicId topic = new TopicId(
                HexFormat.fromHexDigitsToLong(parts.group(1)), HexFormat.fromHexDigitsToLong(parts.group(2)));
        return Optional.of(new DescriptionName(
                new PartitionId(topic, Integer.parseInt(parts.group(3))),
                Integer.parseInt(parts.group(4)),
                Long.parseLong(parts.group(5)),
                HexFormat.fromHexDigitsToLong(parts.group(6))));
    }

    @Override
    public String toString() {
        return partition + "." + leaderEpoch + "." + index + "."
                + HexFormat.of().toHexDigits(fingerprint) + ".description";
    }
}
