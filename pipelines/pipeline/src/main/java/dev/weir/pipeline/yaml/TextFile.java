package dev.weir.pipeline.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads config files and environment files. */
public final class TextFile {
    private static final long MOST_BYTES = 16 << 20;

    private TextFile() {}

    public static Optional<String> read(Path file, LintProblems lint) {
        ConfigLocation place = ConfigLocation.of(file.toString());
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes((int) MOST_BYTES + 1);
            if (bytes.length <= MOST_BYTES) {
                return Optional.of(
                        UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
            }
            lint.error(place, "larger than 16 MiB, which is too large for a config");
        } catch (NoSuchFileException e) {
            lint.error(place, "no such file");
        } catch (AccessDeniedException e) {
            lint.error(place, "permission denied");
        } catch (CharacterCodingException e) {
            lint.error(place, "not UTF-8 text; save it as UTF-8");
        } catch (IOException e) {
            lint.error(place, "cannot be read: " + e.getMessage());
        }
        return Optional.empty();
    }

    /** Without a byte order mark, and with LF for CRLF. */
    static String clean(String text) {
        return (text.startsWith("\uFEFF") ? text.substring(1) : text).replace("\r\n", "\n");
    }
}
