package dev.weir.log.archive;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names an object within its lane. The term is its uploader's, so leaders never write to each other's objects.
 *
 * @param segment the name of the segment's files, without their suffix
 */
public record ObjectName(String segment, int term) {
    private static final Pattern FORM = Pattern.compile("([\\w-]+)\\.([1-9]\\d{0,8})\\.segment");

    private static final Pattern SEGMENT =
            Pattern.compile("(\\p{XDigit}{16})(\\p{XDigit}{16})-(\\d{1,9})-(\\d{1,18})-\\d+(?:-\\d+)?");

    /** Where the segment begins. */
    public record Place(PartitionId partition, long baseOffset) {}

    /** Null for a name that no segment has. */
    public @Nullable Place place() {
        Matcher parts = SEGMENT.matcher(segment);
        if (!parts.matches()) {
            return null;
        }
        TopicId topic = new TopicId(
                HexFormat.fromHexDigitsToLong(parts.group(1)), HexFormat.fromHexDigitsToLong(parts.group(2)));
        return new Place(new PartitionId(topic, Integer.parseInt(parts.group(3))), Long.parseLong(parts.group(4)));
    }

    /** Empty for a name that Weir did not give. */
    public static Optional<ObjectName> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new ObjectName(parts.group(1), Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return segment + "." + term + ".segment";
    }
}
