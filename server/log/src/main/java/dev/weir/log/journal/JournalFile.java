package dev.weir.log.journal;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.FilePlace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One file of a journal. The salt is in the name, so that a single atomic rename recycles a file and voids every
 * frame in it.
 */
record JournalFile(Path path, long sequence, long salt, long sizeBytes) {
    private static final Pattern NAME = Pattern.compile("(\\p{XDigit}{16})-(\\p{XDigit}{16})\\.journal");

    static JournalFile named(Path directory, long sequence, long salt, long sizeBytes) {
        String name =
                HexFormat.of().toHexDigits(sequence) + "-" + HexFormat.of().toHexDigits(salt) + ".journal";
        return new JournalFile(directory.resolve(name), sequence, salt, sizeBytes);
    }

    /** The directory's journal files, oldest first. */
    static List<JournalFile> listIn(Disk disk, Path directory) throws IOException {
        List<JournalFile> files = new ArrayList<>();
        disk.list(directory).forEach((name, size) -> {
            Matcher parts = NAME.matcher(name);
            if (parts.matches()) {
                long sequence = HexFormat.fromHexDigitsToLong(parts.group(1));
                long salt = HexFormat.fromHexDigitsToLong(parts.group(2));
                files.add(new JournalFile(directory.resolve(name), sequence, salt, size));
            }
        });
        files.sort(Comparator.comparingLong(JournalFile::sequence));
        return files;
    }

    /** Of the payload of the frame at this position. */
    FilePlace placeOf(long framePosition) {
        return new FilePlace(
                path,
                sequence << 32 | (salt & 0xffffffffL),
                Math.toIntExact(framePosition + JournalFrame.HEADER_BYTES));
    }

    JournalFile grownTo(long bytes) {
        return new JournalFile(path, sequence, salt, Math.max(sizeBytes, bytes));
    }
}
