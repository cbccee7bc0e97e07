package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.compression.Codecs;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
    private final ComponentTester tester = new ComponentTester();

    @TempDir
    Path directory;

    private List<String> read(String content, String fields) throws IOException, InterruptedException {
        Files.writeString(directory.resolve("data"), content);
        return textsOf("file: {paths: ['%s/data'], %s}".formatted(directory, fields));
    }

    private List<String> textsOf(String yaml) throws InterruptedException {
        return tester.read(yaml).stream()
                .flatMap(List::stream)
                .map(Message::text)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b\n1,2\n", "\uFEFFa,b\r\n1,2\r\n", "\na,b\n\n\r\n1,2\n\n", "a,b\n1,2"})
    void untidyFilesReadLikeCleanOnes(String content) throws Exception {
        assertThat(read(content, "")).containsExactly("a,b", "1,2");
        assertThat(read(content, "codec: csv")).containsExactly("{\"a\":\"1\",\"b\":\"2\"}");
        assertThat(read(content, "scanner: {csv: {parse_header_row: false}}"))
                .containsExactly("[\"a\",\"b\"]", "[\"1\",\"2\"]");
    }

    @Test
    void aGzipFileIsDecompressedForTheCodecAfterTheSlash() throws Exception {
        Files.write(directory.resolve("data"), Codecs.compress(Codecs.Algorithm.GZIP, -1, "a\n1\n".getBytes(UTF_8)));

        assertThat(textsOf("file: {paths: ['%s/data'], codec: gzip/csv}".formatted(directory)))
                .containsExactly("{\"a\":\"1\"}");
    }

    @Test
    void blankLinesAreKeptOnRequest() throws Exception {
        assertThat(read("a\r\n\r\nb\n", "scanner: {lines: {omit_empty: false}}"))
                .containsExactly("a", "", "b");
    }

    @Test
    void aLineOfSpacesIsAMessage() throws Exception {
        assertThat(read("a\n \t\r\n\nb", "")).containsExactly("a", " \t", "b");
    }

    @Test
    void delimitersAreFoundAcrossEveryBufferBoundary() throws Exception {
        List<String> pieces = IntStream.range(1, 60)
                .mapToObj(i -> "x".repeat(i * i * i % 140_000 + 1))
                .toList();

        assertThat(read(String.join("<>", pieces), "codec: 'delim:<>'").equals(pieces))
                .isTrue();
    }

    @Test
    void whatCannotBeReadIsNamed() {
        assertThatThrownBy(() -> read("a,b\n1,2\n3\n", "codec: csv")).hasMessageContaining("line 3 has 1 fields");

        assertThatThrownBy(() -> read("a\n12345\n", "max_buffer: 4")).hasMessageContaining("line 2 is longer");
        assertThatThrownBy(() -> read("", "codec: multipart")).hasMessageContaining("'multipart' is not supported");
        assertThatThrownBy(() -> textsOf("file: {paths: ['%s/*.none']}".formatted(directory)))
                .hasMessageContaining("No file matches");
    }

    @Test
    void matchesAreReadByNameAndDeletedOnceWritten() throws Exception {
        Files.createDirectory(directory.resolve("sub"));
        for (String name : List.of("sub/c.txt", "b.txt", "a.txt", "other")) {
            Files.writeString(directory.resolve(name), name);
        }

        assertThat(textsOf("file: {paths: ['%s/**/*.txt'], delete_on_finish: true}".formatted(directory)))
                .containsExactly("a.txt", "b.txt", "sub/c.txt");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("sub", "other");
    }

    @Test
    void aFileThatCannotBeWrittenIsRefusedAfterThoseBeforeIt() throws IOException {
        Files.createDirectory(directory.resolve("b"));
        Output output = tester.output("file: {path: '%s/${! content() }'}".formatted(directory));

        assertThatThrownBy(() ->
                        output.write(Stream.of("a", "b", "c").map(Message::of).toList()))
                .isInstanceOfSatisfying(
                        PartialWriteException.class,
                        failure -> assertThat(failure.failures()).containsOnlyKeys(1));
        assertThat(directory.resolve("a")).hasContent("a\n");
        assertThat(directory.resolve("c")).doesNotExist();
    }

    @Test
    void aBatchMayReturnToMoreFilesThanStayOpen() throws Exception {
        Output output = tester.output("file: {path: '%s/${! this %% 200 }'}".formatted(directory));

        output.write(IntStream.range(0, 600)
                .mapToObj(number -> Message.of("" + number))
                .toList());

        for (int file = 0; file < 200; file++) {
            assertThat(directory.resolve("" + file)).hasContent("%d\n%d\n%d\n".formatted(file, file + 200, file + 400));
        }
    }

    @Test
    void theOutputAppendsByPathAndStopsAtOneThatLeavesItsDirectory() {
        Output output = tester.output("file: {path: '%s/out/${! content() }'}".formatted(directory));
        List<Message> batch =
                Stream.of("a", "a", "b", "a", "../escape", "b").map(Message::of).toList();

        assertThatThrownBy(() -> output.write(batch)).isInstanceOfSatisfying(PartialWriteException.class, failure -> {
            assertThat(failure.failures()).containsOnlyKeys(4);
            assertThat(failure.wasAttempted(5)).isFalse();
        });
        assertThat(directory.resolve("out/a")).hasContent("a\na\na\n");
        assertThat(directory.resolve("out/b")).hasContent("b\n");
        assertThat(directory.resolve("escape")).doesNotExist();
    }

    @Test
    void aPathThatReadsTheBatchSeesItAsItArrived() throws Exception {
        String yaml = """
                input: {generate: {count: 300, batch_size: 2, interval: 0s, mapping: root = counter() %% 2}}
                output: {file: {path: '%s/out/${! batch_index() }'}}""".formatted(directory);
        try (Pipeline pipeline = PipelineConfig.fromText(yaml).load().start()) {
            assertThat(pipeline.awaitEnd()).isEmpty();
        }

        assertThat(directory.resolve("out/0")).hasContent("1\n".repeat(150));
        assertThat(directory.resolve("out/1")).hasContent("0\n".repeat(150));
    }

    @ParameterizedTest
    @ValueSource(strings = {"codec: all-bytes", "scanner: {to_the_end: {}}"})
    void aWholeFileMustFitTheBufferOrTheByteBudget(String scanner) throws Exception {
        Path file = Files.writeString(directory.resolve("data"), "x".repeat(2000));
        String yaml =
                "{input: {file: {paths: ['%s'], %s, max_buffer: %d}}, pipeline: {max_bytes: %d}, output: {drop: {}}}";
        assertThat(failureOf(yaml.formatted(file, scanner, 4, 2000))).isEmpty();
        assertThat(failureOf(yaml.formatted(file, scanner, 2000, 1024))).isEmpty();
        assertThat(failureOf(yaml.formatted(file, scanner, 4, 1999)))
                .contains("it is longer than 1999 bytes; raise max_buffer");
    }

    private static String failureOf(String yaml) throws InterruptedException {
        try (Pipeline pipeline = PipelineConfig.fromText(yaml).load().start()) {
            return pipeline.awaitEnd().map(Object::toString).orElse("");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"codec: csv", "scanner: {csv: {lazy_quotes: true}}"})
    void eachCsvRowMustFitTheBuffer(String scanner) throws Exception {
        String rows = ("x".repeat(999) + "\n").repeat(200);

        assertThat(read("a\n" + rows, scanner + ", max_buffer: 1000")).hasSize(200);
        assertThatThrownBy(() -> read("a\n1\n\"" + rows, scanner + ", max_buffer: 1000"))
                .hasMessageContaining("the row that begins at line 3 is longer than 1000 bytes; raise max_buffer");
    }

    @Test
    void aLongLineNamesTheFieldThatLimitsIt() {
        assertThatThrownBy(() -> read("12345", "max_buffer: 4"))
                .hasMessageNotContaining("max_buffer_size")
                .hasMessageContaining("raise max_buffer");
        assertThatThrownBy(() -> read("12345", "scanner: {lines: {max_buffer_size: 4}}"))
                .hasMessageContaining("raise max_buffer_size");
    }

    @Test
    void theOutputSyncsEachDirectoryThatGainsAName() throws Exception {
        Path root = directory.toRealPath();
        List<Path> synced = new ArrayList<>();
        Output output =
                new FileOutput(Interpolation.compile(root + "/a/b/data"), new OutputCodec("\n", false), synced::add);

        output.write(List.of(Message.of("first")));
        output.write(List.of(Message.of("second")));

        assertThat(synced).containsExactly(root, root.resolve("a"), root.resolve("a/b"));
    }
}
