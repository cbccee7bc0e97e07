package dev.weir.pipeline.processors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ErrorHandling;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** Turns a batch into one message. */
final class ArchiveProcessor {
    enum Format {
        JSON_ARRAY,
        LINES,
        TAR,
        ZIP,
        CONCATENATE,
        BINARY
    }

    private static final Field<Format> FORMAT =
            Field.required("format", Type.choice(Format.class), "The archive's form.");
    private static final Field<Interpolation> PATH =
            Field.withDefault("path", Type.interpolation(), "", "Each message's name in a `tar` or `zip` archive.");

    static final Component COMPONENT = Component.processor(
            "archive",
            "Turns a batch into one message, with the metadata of its first. It is flagged if one of them is. If archiving fails, every message is flagged.",
            Type.block(FORMAT, PATH),
            (config, context) -> {
                boolean withholds = ErrorHandling.of(context) != ErrorHandling.NONE;
                return batch -> {
                    try {
                        Message archive = Message.combine(batch, archive(batch, config.get(FORMAT), config.get(PATH)));
                        return List.of(List.of(withholds ? archive : archive.withErrorOf(batch.get(0))));
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure.getMessage(), failure);
                    }
                };
            });

    private ArchiveProcessor() {}

    private static byte[] archive(List<Message> batch, Format format, Interpolation path) throws IOException {
        return switch (format) {
            case JSON_ARRAY -> jsonArray(batch);
            case LINES -> join(batch, new byte[] {'\n'});
            case CONCATENATE -> join(batch, new byte[0]);
            case BINARY -> binary(batch);
            case TAR -> Containers.tar(batch, path);
            case ZIP -> Containers.zip(batch, path);
        };
    }

    /** One document at a time, since all of them parsed at once would be many times the size of the batch. */
    private static byte[] jsonArray(List<Message> batch) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Message message : batch) {
            out.write(out.size() == 0 ? '[' : ',');
            out.writeBytes(Json.write(message.structured()));
        }
        out.write(']');
        return out.toByteArray();
    }

    private static byte[] join(List<Message> batch, byte[] separator) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int index = 0; index < batch.size(); index++) {
            out.write(separator, 0, index == 0 ? 0 : separator.length);
            out.writeBytes(batch.get(index).bytes());
        }
        return out.toByteArray();
    }

    private static byte[] binary(List<Message> batch) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryArchive.write(batch, new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    /** Apart, so that the library loads only when a config uses it. */
    private static final class Containers {
        private static final int FILE_MODE = 0b110_110_110;

        static byte[] tar(List<Message> batch, Interpolation path) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (var tar = new TarArchiveOutputStream(bytes, UTF_8.name())) {
                tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
                for (int index = 0; index < batch.size(); index++) {
                    var entry = new TarArchiveEntry(path.text(batch, index), true);
                    entry.setSize(batch.get(index).bytes().length);
                    entry.setMode(FILE_MODE);
                    tar.putArchiveEntry(entry);
                    tar.write(batch.get(index).bytes());
                    tar.closeArchiveEntry();
                }
            }
            return bytes.toByteArray();
        }

        /** Unlike the JDK's, this writer takes two entries of one name, as Benthos's does. */
        static byte[] zip(List<Message> batch, Interpolation path) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (var zip = new ZipArchiveOutputStream(bytes)) {
                for (int index = 0; index < batch.size(); index++) {
                    zip.putArchiveEntry(new ZipArchiveEntry(path.text(batch, index)));
                    zip.write(batch.get(index).bytes());
                    zip.closeArchiveEntry();
                }
            }
            return bytes.toByteArray();
        }
    }
}
