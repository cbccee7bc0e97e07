package dev.weir.log.archive;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names an object within its lane. The term is its uploader's, so leaders never write to each other's objects.
 *
 * @param segment the name of the segment's files, without their suffix
 */
public record ObjectName(String segment, int term) {
    private static final Pattern FORM = Pattern.compile("([\\w-]+)\\.([1-9]\\d{0,8})\\.segment");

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
