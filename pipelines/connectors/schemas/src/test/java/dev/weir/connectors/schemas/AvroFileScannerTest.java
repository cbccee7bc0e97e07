package dev.weir.connectors.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.connectors.file.SizeLimit;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFileScannerTest {
    @TempDir
    Path directory;

    private Path write(String codec) throws IOException {
        Path file = directory.resolve("data.avro");
        Schema schema = new Schema.Parser().parse("[\"null\", \"long\"]");
        try (var writer = new DataFileWriter<Long>(new GenericDatumWriter<>(schema))) {
            writer.setCodec(CodecFactory.fromString(codec)).setSyncInterval(64).create(schema, file.toFile());
            for (long i = 0; i < 100; i++) {
                writer.append(i);
            }
        }
        return file;
    }

    private static List<String> read(Path file, String fields) throws InterruptedException {
        try (var tester = new ComponentTester()) {
            return tester.read("file: {paths: ['" + file + "'], scanner: {avro: {" + fields + "}}}").stream()
                    .flatMap(List::stream)
                    .map(Message::text)
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
    void itReadsWhatTheLibraryWrote(String codec) throws Exception {
        Path file = write(codec);
        assertThat(read(file, "raw_json: true"))
                .isEqualTo(IntStream.range(0, 100).mapToObj(Integer::toString).toList());
        assertThat(read(file, "")).endsWith("{\"long\":99}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
    void aBlockPastTheLimitIsRefusedHoweverSmallItIsStored(String codec) throws Exception {
        var file = new ByteArrayOutputStream();
        Schema schema = Schema.create(Schema.Type.STRING);
        try (var writer = new DataFileWriter<String>(new GenericDatumWriter<>(schema))) {
            writer.setCodec(CodecFactory.fromString(codec)).create(schema, file).append("a".repeat(2000));
        }
        var scanner = new AvroFileScanner.Provider().scanner(true, new SizeLimit(1000, "max_buffer"));
        assertThatThrownBy(() -> scanner.scan(new ByteArrayInputStream(file.toByteArray()), message -> {}))
                .hasMessage("a block is longer than 1000 bytes; raise max_buffer");
    }

    @Test
    void aFileThatIsCutShortOrOfAnotherKindIsAnError() throws Exception {
        Path file = write("null");
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length - 20));
        assertThatThrownBy(() -> read(file, "")).hasMessageContaining("cut short after");
        whole[whole.length - 1]++;
        Files.write(file, whole);
        assertThatThrownBy(() -> read(file, "")).hasMessageContaining("marker");
        Files.writeString(file, "{\"id\": 1}");
        assertThatThrownBy(() -> read(file, "")).hasMessageContaining("not an Avro container file");
    }
}
