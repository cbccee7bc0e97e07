package dev.weir.embedded;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Finds the pipeline configs below a directory, and names them as Benthos's streams mode does. */
final class ConfigFiles {
    /**
     * What a config was when it was last looked at.
     *
     * @param content differs whenever the bytes do, whatever the file's times say
     * @param clash another file that has the same pipeline name
     */
    record Version(Path file, String content, Optional<Path> clash) {}

    private static final Pattern CONFIG = Pattern.compile("(.+)(?<!_benthos_test|_bento_test)\\.ya?ml");

    private ConfigFiles() {}

    /** By pipeline name. Throws if a directory cannot be listed, since its pipelines would pass for removed. */
    static Map<String, Version> in(Path directory) throws IOException {
        Map<String, Version> found = new TreeMap<>();
        collect(directory, "", found);
        return found;
    }

    private static void collect(Path directory, String prefix, Map<String, Version> found) throws IOException {
        List<Path> entries;
        try (Stream<Path> listing = Files.list(directory)) {
            entries = listing.sorted().toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        for (Path entry : entries) {
            String name = entry.getFileName().toString();
            Matcher config = CONFIG.matcher(name);
            // Editors keep drafts under hidden names, and Kubernetes keeps the targets of its links there.
            if (name.startsWith(".")) {
                continue;
            }
            if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                collect(entry, prefix + name + "_", found);
            } else if (config.matches() && Files.isRegularFile(entry)) {
                found.merge(
                        prefix + config.group(1),
                        new Version(entry, contentOf(entry), Optional.empty()),
                        (first, second) -> new Version(first.file(), first.content(), Optional.of(second.file())));
            }
        }
    }

    private static String contentOf(Path file) {
        try (var in = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
            return in.transferTo(OutputStream.nullOutputStream()) + " bytes, CRC "
                    + in.getChecksum().getValue();
        } catch (IOException e) {
            // Loading it will say why.
            return "unreadable";
        }
    }
}
