package dev.weir.connectors.file;

import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that a path or pattern names. */
public final class Globs {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

    private Globs() {}

    /** In order of name. A pattern that matches nothing is an error, since it is most often a typing mistake. */
    public static List<Path> expand(String pattern) throws UnrecoverableException {
        Matcher wildcard = WILDCARD.matcher(pattern);
        if (!wildcard.find() || Files.isRegularFile(Path.of(pattern))) {
            if (!Files.exists(Path.of(pattern))) {
                throw new UnrecoverableException("Cannot read " + pattern + ": there is no such file");
            }
            return List.of(Path.of(pattern));
        }
        int rest = pattern.lastIndexOf('/', wildcard.start()) + 1;
        Path base = Path.of(pattern.substring(0, rest));
        String glob = pattern.substring(rest);
        int depth = glob.contains("**") ? Integer.MAX_VALUE : Path.of(glob).getNameCount();
        // In Java's syntax "**/" needs at least one directory, and in Benthos's it does not.
        PathMatcher matcher = base.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
        try (Stream<Path> tree = Files.walk(base, depth, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = tree.filter(path -> matcher.matches(base.relativize(path)) && Files.isRegularFile(path))
                    .sorted()
                    .toList();
            if (!files.isEmpty()) {
                return files;
            }
        } catch (NoSuchFileException noDirectory) {
            throw new UnrecoverableException("No file matches " + pattern + ": there is no directory " + base);
        } catch (IOException | UncheckedIOException failure) {
            throw new UnrecoverableException("Cannot look for " + pattern + ": " + failure.getMessage());
        }
        throw new UnrecoverableException("No file matches " + pattern);
    }
}
