package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.compression.Codecs;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ScannersTest {
    @TempDir
    Path directory;

    private List<Message> read(String scanner, String name, byte[] content) throws Exception {
        try (var tester = new ComponentTester()) {
            return tester
                    .read("file: {paths: ['%s'], %s}".formatted(Files.write(directory.resolve(name), content), scanner))
                    .stream()
                    .flatMap(List::stream)
                    .toList();
        }
    }

    private List<String> textsOf(String scanner, String content) throws Exception {
        return read(scanner, "data.txt", Json.toBytes(content)).stream()
                .map(Message::text)
                .toList();
    }

    /** A tilde stands for a line break, and a bar parts the messages. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        scanner: {json_documents: {}} # \uFEFF{"b":~ 19.90, "a": "😀"}[1e2]~"x" 12345678901234567.89 # {"a":"😀","b":19.90}|[1e2]|"x"|12345678901234567.89
        scanner: {json_array: {}} # [{"b": 1.0, "a": [[]]},~null] [] ["😀"] # {"b":1.0,"a":[[]]}|null|"😀"
        scanner: {re_match: {pattern: '(?m)^[0-9]:'}} # head~1: é~ more~2: b # head~|1: é~ more~|2: b
        codec: 'regex:x' # xaxb # xa|xb
        scanner: {chunker: {size: 2}} # abcde # ab|cd|e
        codec: 'chunker:3' # abcdef # abc|def
        scanner: {skip_bom: {}} # \uFEFFa~b # a~b
        scanner: {skip_bom: {into: {switch: [{re_match_name: csv$, scanner: {csv: {}}}, {re_match_name: txt$, scanner: {lines: {}}}]}}} # a~b # a|b
        """)
    void cutsAStream(String scanner, String content, String expected) throws Exception {
        assertThat(String.join("|", textsOf(scanner, content.replace('~', '\n'))))
                .isEqualTo(expected.replace('~', '\n'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        scanner: {json_documents: {}} # {}~{"a": # line 2 cannot be read as JSON
        scanner: {json_array: {}} # [1,~2 # line 2 cannot be read as JSON
        scanner: {json_array: {}} # [1]~{} # line 2 has something other than an array
        scanner: {re_match: {pattern: x, max_buffer_size: 3}} # xaxabcx # raise max_buffer_size
        scanner: {tar: {}} # rubbish # no tar archive
        scanner: {decompress: {algorithm: zstd}} # rubbish # Cannot read
        scanner: {switch: [{re_match_name: csv$, scanner: {csv: {}}}]} # a # no case
        scanner: {skip_bom: {into: {}}} # a # give exactly one of
        """)
    void saysWhatIsWrong(String scanner, String content, String reason) {
        assertThatThrownBy(() -> textsOf(scanner, content.replace('~', '\n'))).hasMessageContaining(reason);
    }

    @Test
    void theCsvInputBatchesTheRowsOfEachFile() throws Exception {
        Files.writeString(directory.resolve("1.csv"), "n:m\n1:a\n2:b\n3:c\n");
        Files.writeString(directory.resolve("2.csv"), "n:m\n4:d\n");
        try (var tester = new ComponentTester()) {
            var batches =
                    tester.read("csv: {paths: ['%s/*.csv'], delimiter: ':', batch_count: 2, delete_on_finish: true}"
                            .formatted(directory));
            assertThat(batches).map(List::size).containsExactly(2, 1, 1);
            assertThat(batches.get(2).get(0).text()).isEqualTo("{\"m\":\"d\",\"n\":\"4\"}");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void matchesAreFoundWhereverTheReadsEnd() throws Exception {
        Random random = new Random(1);
        List<String> entries = IntStream.range(0, 300)
                .mapToObj(index -> "é:" + "ü\udcff".repeat(random.nextInt(index % 100 == 0 ? 90_000 : 900)))
                .toList();
        assertThat(textsOf("scanner: {re_match: {pattern: 'é:'}}", String.join("", entries)))
                .isEqualTo(entries);
    }

    @ParameterizedTest
    @EnumSource(value = Codecs.Algorithm.class, names = "SNAPPY", mode = EnumSource.Mode.EXCLUDE)
    void aCompressedArchiveGivesItsEntriesUnlessItIsCutShort(Codecs.Algorithm algorithm) throws Exception {
        byte[] tar;
        try (var tester = new ComponentTester()) {
            tar = tester.processor("archive: {format: tar, path: 'in/${! content() }'}")
                    .process(List.of(Message.of("a"), Message.of("b")))
                    .get(0)
                    .get(0)
                    .bytes();
        }
        String scanner = "scanner: {decompress: {algorithm: %s, into: {tar: {}}}}".formatted(algorithm);
        byte[] packed = Codecs.compress(algorithm, -1, tar);
        assertThat(read(scanner, "data", packed))
                .extracting(message -> message.metadata().get("tar_name") + "=" + message.text())
                .containsExactly("in/a=a", "in/b=b");
        assertThatThrownBy(() -> read(scanner, "data", Arrays.copyOf(packed, packed.length - 3)))
                .hasMessageContaining("Cannot read");
    }
}
