package dev.weir.pipeline.processors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;

/** Turns each message into the messages that it holds. */
final class Unarchive {
    enum Format {
        JSON_ARRAY,
        JSON_MAP,
        JSON_DOCUMENTS,
        CSV,
        LINES,
        TAR,
        ZIP,
        BINARY
    }

    private static final Mapping CSV_ROWS = Mapping.compile("root = content().parse_csv()");
    private static final Field<Format> FORMAT = Field.required(
            "format",
            Type.choice(Format.class),
            "The archive's form. `csv` gives an object for each row below the header.");

    static final Component COMPONENT = Component.processor(
            "unarchive",
            "Replaces each message with those that it holds, which keep its metadata. `tar` and `zip` add"
                    + " `archive_filename`, and `json_map` adds `archive_key`. A message that does not open is flagged.",
            Type.block(FORMAT),
            (config, context) -> Batches.flatMapping(
                    (batch, index) -> open(batch.get(index), config.get(FORMAT), new Expansion(context))));

    private Unarchive() {}

    private static List<Message> open(Message archive, Format format, Expansion expansion) throws IOException {
        return switch (format) {
            case JSON_ARRAY -> elements(archive);
            case JSON_MAP -> entries(archive);
            case JSON_DOCUMENTS ->
                Json.parseAll(archive.bytes()).stream()
                        .map(archive::withStructured)
                        .toList();
            case CSV -> elements(archive.withResult(CSV_ROWS.map(List.of(archive), 0)));
            case LINES -> lines(archive);
            case BINARY -> binary(archive);
            case TAR, ZIP -> Containers.files(archive, format, expansion);
        };
    }

    private static List<Message> elements(Message archive) throws IOException {
        if (!(archive.structured() instanceof List<?> elements)) {
            throw new IOException("failed to parse message into JSON array");
        }
        return elements.stream().map(archive::withStructured).toList();
    }

    private static List<Message> entries(Message archive) throws IOException {
        if (!(archive.structured() instanceof Map<?, ?> entries)) {
            throw new IOException("failed to parse message into JSON map");
        }
        return entries.entrySet().stream()
                .map(entry -> archive.withStructured(entry.getValue()).withMetadata("archive_key", entry.getKey()))
                .toList();
    }

    private static List<Message> lines(Message archive) {
        byte[] bytes = archive.bytes();
        List<Message> lines = new ArrayList<>();
        for (int start = 0, end = 0; end <= bytes.length; end++) {
            if (end == bytes.length || bytes[end] == '\n') {
                lines.add(archive.withBytes(Arrays.copyOfRange(bytes, start, end)));
                start = end + 1;
            }
        }
        return lines;
    }

    private static List<Message> binary(Message archive) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(archive.bytes());
        List<Message> parts = new ArrayList<>();
        for (int left = lengthIn(in); left > 0; left--) {
            byte[] part = new byte[lengthIn(in)];
            in.get(part);
            parts.add(archive.withBytes(part));
        }
        return parts;
    }

    private static int lengthIn(ByteBuffer in) throws IOException {
        int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new IOException("the binary archive is cut short");
        }
        return length;
    }

    /** Apart, so that the library loads only when a config uses it. */
    private static final class Containers {
        private static final int TAR_BLOCK_BYTES = 512;

        static List<Message> files(Message archive, Format format, Expansion expansion) throws IOException {
            byte[] bytes = archive.bytes();
            // The readers take short rubbish for an empty archive, which would drop the message in silence.
            if (format == Format.TAR
                    ? bytes.length < TAR_BLOCK_BYTES
                    : !ZipArchiveInputStream.matches(bytes, bytes.length)) {
                throw new IOException("the message is not a " + format.name().toLowerCase(Locale.ROOT) + " archive");
            }
            InputStream source = new ByteArrayInputStream(bytes);
            List<Message> files = new ArrayList<>();
            try (ArchiveInputStream<?> in = format == Format.TAR
                    ? new TarArchiveInputStream(source, UTF_8.name())
                    : new ZipArchiveInputStream(source, UTF_8.name(), true, true)) {
                for (ArchiveEntry entry; (entry = in.getNextEntry()) != null; ) {
                    if (!entry.isDirectory()) {
                        files.add(archive.withBytes(expansion.read(in))
                                .withMetadata("archive_filename", entry.getName()));
                    }
                }
            }
            return files;
        }
    }
}
