package dev.weir.pipeline.processors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.Scalars;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;

/** Turns each message into the messages that it holds. */
final class UnarchiveProcessor {
    enum Format {
        JSON_ARRAY,
        JSON_MAP,
        JSON_DOCUMENTS,
        XML_DOCUMENTS_TO_JSON,
        CSV,
        LINES,
        TAR,
        ZIP,
        BINARY
    }

    /** {@code parser} reads the rows of CSV, or one document of XML */
    private record Form(Format format, Mapping parser) {
        static Form of(String text) {
            if (text.matches("xml_documents_to_json(:cast)?")) {
                return new Form(
                        Format.XML_DOCUMENTS_TO_JSON,
                        Mapping.compile("root = content().parse_xml(cast: " + text.endsWith(":cast") + ")"));
            }
            boolean hasDelimiter = text.startsWith("csv:");
            String delimiter = hasDelimiter ? text.substring("csv:".length()) : ",";
            if (delimiter.codePointCount(0, delimiter.length()) != 1) {
                throw new IllegalArgumentException("csv: must be followed by one character, the delimiter");
            }
            Format format = hasDelimiter
                    ? Format.CSV
                    : Format.valueOf(Scalars.choice(text.strip(), NAMES).toUpperCase(Locale.ROOT));
            return new Form(
                    format,
                    Mapping.compile(
                            "root = content().parse_csv(delimiter: " + Json.toText(Json.write(delimiter)) + ")"));
        }
    }

    private static final List<String> NAMES = Stream.of(Format.values())
            .map(format -> format.name().toLowerCase(Locale.ROOT))
            .toList();

    private static final Field<Form> FORMAT = Field.required(
            "format",
            Type.string().convert(Form::of),
            "One of " + String.join(", ", NAMES)
                    + ". `csv` gives an object for each row below the header, and `csv:;` names another delimiter. `xml_documents_to_json:cast` also reads numbers and booleans.");

    static final Component COMPONENT = Component.processor(
            "unarchive",
            "Replaces each message with those that it holds, which keep its metadata. `tar` and `zip` add"
                    + " `archive_filename`, and `json_map` adds `archive_key`. A message that does not open, or expands too far, is flagged.",
            Type.block(FORMAT),
            (config, context) -> BatchSteps.flatMapping(
                    (batch, index) -> open(batch.get(index), config.get(FORMAT), new MessageExpansion(context))));

    private UnarchiveProcessor() {}

    private static List<Message> open(Message archive, Form form, MessageExpansion parts)
            throws IOException, InterruptedException {
        switch (form.format()) {
            case JSON_ARRAY -> elements(archive, parts);
            case JSON_MAP -> entries(archive, parts);
            case JSON_DOCUMENTS -> elements(archive.withStructured(Json.parseAll(archive.bytes())), parts);
            case CSV -> elements(archive.withResult(form.parser().map(List.of(archive), 0)), parts);
            case XML_DOCUMENTS_TO_JSON -> {
                for (String document : XmlDocuments.split(archive.text())) {
                    parts.add(archive.withResult(form.parser().map(List.of(Message.of(document)), 0))
                            .withMetadata(archive.metadata()));
                }
            }
            case LINES -> lines(archive, parts);
            case BINARY -> BinaryArchive.read(ByteBuffer.wrap(archive.bytes()), archive, parts);
            case TAR, ZIP -> Containers.files(archive, form.format(), parts);
        }
        return parts.messages();
    }

    private static void elements(Message archive, MessageExpansion parts) throws IOException, InterruptedException {
        if (!(archive.structured() instanceof List<?> elements)) {
            throw new IOException("failed to parse message into JSON array");
        }
        for (Object element : elements) {
            parts.add(archive.withStructured(element));
        }
    }

    private static void entries(Message archive, MessageExpansion parts) throws IOException, InterruptedException {
        if (!(archive.structured() instanceof Map<?, ?> entries)) {
            throw new IOException("failed to parse message into JSON map");
        }
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            parts.add(archive.withStructured(entry.getValue()).withMetadata("archive_key", entry.getKey()));
        }
    }

    private static void lines(Message archive, MessageExpansion parts) throws IOException, InterruptedException {
        byte[] bytes = archive.bytes();
        for (int start = 0, end = 0; end <= bytes.length; end++) {
            if (end == bytes.length || bytes[end] == '\n') {
                parts.add(archive.withBytes(Arrays.copyOfRange(bytes, start, end)));
                start = end + 1;
            }
        }
    }

    /** Apart, so that the library loads only when a config uses it. */
    private static final class Containers {
        private static final int TAR_BLOCK_BYTES = 512;

        static void files(Message archive, Format format, MessageExpansion parts)
                throws IOException, InterruptedException {
            byte[] bytes = archive.bytes();
            // The readers take short rubbish for an empty archive, which would drop the message in silence.
            if (format == Format.TAR
                    ? bytes.length < TAR_BLOCK_BYTES
                    : !ZipArchiveInputStream.matches(bytes, bytes.length)) {
                throw new IOException("the message is not a " + format.name().toLowerCase(Locale.ROOT) + " archive");
            }
            InputStream source = new ByteArrayInputStream(bytes);

            try (ArchiveInputStream<?> in = format == Format.TAR
                    ? new TarArchiveInputStream(source, UTF_8.name())
                    : new ZipArchiveInputStream(source, UTF_8.name(), true, true)) {
                for (ArchiveEntry entry; (entry = in.getNextEntry()) != null; ) {
                    parts.add(archive.withBytes(parts.read(in)).withMetadata("archive_filename", entry.getName()));
                }
            }
        }
    }
}
