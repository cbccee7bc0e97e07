package dev.weir.log.segment;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.disk.FileKind;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names a segment's two files. Rewriting a segment gives it the next generation, so a name never changes its bytes. */
record SegmentName(Stay stay, long baseOffset, int generation) {
    private static final String DATA_SUFFIX = ".log";
    private static final String INDEX_SUFFIX = ".index";
    private static final Pattern FORM =
            Pattern.compile("\\p{XDigit}{32}-(\\d{1,9})-(\\d{1,18})-(\\d{1,9})(?:-(\\d{1,18}))?\\.(log|index)");

    PartitionId partition() {
        return stay.partition();
    }

    String stem() {
        return partition() + "-" + baseOffset + "-" + generation + (stay.number() == 0 ? "" : "-" + stay.number());
    }

    String fileName(FileKind kind) {
        return stem() + (kind == FileKind.SEGMENT ? DATA_SUFFIX : INDEX_SUFFIX);
    }

    /** Null for a name that is no segment's. */
    static @Nullable SegmentName parse(String fileName) {
        Matcher parts = FORM.matcher(fileName);
        if (!parts.matches()) {
            return null;
        }
        TopicId topic = new TopicId(
                HexFormat.fromHexDigitsToLong(fileName, 0, 16), HexFormat.fromHexDigitsToLong(fileName, 16, 32));
        return new SegmentName(
                new Stay(
                        new PartitionId(topic, Integer.parseInt(parts.group(1))),
                        parts.group(4) == null ? 0 : Long.parseLong(parts.group(4))),
                Long.parseLong(parts.group(2)),
                Integer.parseInt(parts.group(3)));
    }

    static boolean isSegmentFile(String fileName) {
        return fileName.endsWith(DATA_SUFFIX) || fileName.endsWith(INDEX_SUFFIX);
    }
}
