package dev.weir.pipeline.processors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bloblang.compression.Codecs;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessorComponentsTest {
    @Test
    void unarchivePartsXmlDocuments() throws InterruptedException {
        try (var own = new ComponentTester()) {
            String two = "<?xml version=\"1.0\"?><a x='>'><b/><!-- </a> --></a>\n<?xml version=\"1.0\"?>\n<n>2</n>";
            Processor unarchive = own.processor("unarchive: {format: 'xml_documents_to_json:cast'}");
            assertThat(unarchive.process(List.of(Message.of(two))).get(0))
                    .extracting(Message::text)
                    .containsExactly("{\"a\":{\"-x\":\">\",\"b\":\"\"}}", "{\"n\":2}");
            assertThat(unarchive.process(List.of(Message.of(two + "<cut>"))).get(0))
                    .singleElement()
                    .extracting(Message::error)
                    .asString()
                    .contains("invalid XML");
        }
    }

    private final ComponentTester tester = new ComponentTester();

    @AfterEach
    void close() {
        tester.close();
    }

    private static List<Message> batchOf(String... texts) {
        return Stream.of(texts).map(Message::of).toList();
    }

    private List<Message> run(String yaml, List<Message> batch) throws InterruptedException {
        return BatchSteps.flatten(tester.processor(yaml).process(batch));
    }

    /** Messages are separated by spaces and batches by " / ". A flagged message ends in "!". */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            mapping: 'root = if this > 1 { this * 2 } else { deleted() }' # 1 2 x # 4 x!
            mutation: 'root.b = 2' # {"a":1} # {"a":1,"b":2}
            bloblang: 'meta k = 1' # text # text
            split: {size: 2} # a b c # a b / c
            split: {size: 0, byte_size: 3} # aa b cccc d # aa b / cccc / d
            group_by_value: {value: '${! this % 2 }'} # 1 2 3 # 1 3 / 2
            for_each: [mapping: 'root = batch_size()'] # a b # 1 1
            try: [mapping: 'root = this + 1', mapping: 'root = "<%s>".format(content())'] # 1 x # <2> x!
            for_each: [mapping: 'root = this + 1', catch: [mapping: 'root = "caught"']] # 1 x # 2 caught
            switch: [{check: this > 1, processors: [mapping: root = -this]}, {processors: [mapping: root = 0]}] # 2 1 x 3 # -2 0 x! -3
            switch: [{check: this > 1, fallthrough: true}, {check: 'false', processors: [mapping: root = 0]}] # 2 1 # 0 1
            branch: {request_map: root = this.n, processors: [mapping: root = this + 1], result_map: root.m = this} # {"n":1} {"n":"x"} # {"m":2,"n":1} {"n":"x"}!
            branch: {request_map: 'root = if this == 1 { deleted() }', processors: [mapping: root = 7], result_map: root = this} # 1 2 # 1 7
            branch: {processors: [group_by_value: {value: '${! this % 2 }'}], result_map: root = -this} # 1 2 3 # -1 -2 -3
            branch: {processors: [mapping: 'root = deleted()']} # 1 # 1!
            branch: {request_map: meta a = 1, processors: [mapping: root = content().length()], result_map: root = this} # abc # 0
            archive: {format: json_array} # 1 {"a":2} # [1,{"a":2}]
            archive: {format: json_array} # 1 x # 1! x!
            unarchive: {format: json_array} # [1,"a"] {} # 1 "a" {}!
            unarchive: {format: json_documents} # {"a":1}[2]"b" {}{ # {"a":1} [2] "b" {}{!
            unarchive: {format: zip} # rubbish # rubbish!
            unarchive: {format: tar} # rubbish # rubbish!
            decompress: {algorithm: gzip} # rubbish # rubbish!
            sleep: {duration: '${! content() }'} # 1us soon # 1us soon
            switch: [{check: this > 1, continue: true, processors: [mapping: root = -this]}, {check: this < 0, processors: [mapping: root = this * 10]}] # 2 1 # -20 1
            try_catch: {processors: [{label: sum, mapping: root = this + 1}, mapping: root = 7], catch: [mapping: 'root = @error.name + @error.label']} # 1 x # 7 mappingsum
            try_catch: {processors: [mapping: root = this], catch: [mapping: root = this]} # 1 x # 1 x!
            try_catch: {processors: [mapping: 'root = throw("no")'], error_metadata: e} # 1 # 1
            for_each: [mapping: root = this, retry: {processors: [noop: {}]}] # 1 x # 1 x!
            for_each: [mapping: 'root = "a;b\\n1;2"', unarchive: {format: 'csv:;'}] # x # {"a":"1","b":"2"}
            group_by_value: {value: '${! content().decode("hex").string() }'} # c8 c9 c8 # c8 c8 / c9
            archive: {format: json_array} # 19.90 12345678901234567.89 # [19.90,12345678901234567.89]
            log: {message: '${! this.a }', fields_mapping: 'root.n = 1'} # x # x
            processors: [split: {size: 2}, mapping: root = batch_size()] # a b c # 2 2 / 1
            group_by: [{check: this > 2, processors: [mapping: root = -this]}, {check: this > 1}, {check: this > 9}] # 1 2 3 x 4 # -3 -4 / 2 / 1 x!
            select_parts: {parts: [-1, 0, 5, -9, 0]} # a b c # c a a
            xml: {operator: to_json, cast: true} # <a><n>1</n><n>x</n></a> <a> # {"a":{"n":[1,"x"]}} <a>!
            insert_part: {content: '<${! content() }>'} # a b # a b <a>
            insert_part: {index: -2, content: x} # a b # a x b
            insert_part: {index: -9, content: x} # a b # x a b
            insert_part: {index: 9, content: x} # a b # a b x
            bounds_check: {min_part_size: 2, max_part_size: 3} # a bb ccc dddd # bb ccc
            for_each: [processors: [unarchive: {format: json_array}, bounds_check: {min_parts: 2, max_parts: 2}]] # [1] [2,3] [4,5,6] # 2 3
            while: {check: this < 10, processors: [mapping: root = this * 2]} # 3 100 # 12 400
            while: {check: 'true', max_loops: 3, processors: [mapping: root = this + 1]} # 0 # 3
            while: {check: 'false', at_least_once: true, processors: [mapping: root = this + 1]} # 0 # 1
            while: {check: this < 10, processors: [mapping: 'root = "x"']} # 1 2 # x! x!
            for_each: [while: {check: 'true', processors: [mapping: 'root = if this > 2 { deleted() } else { this + 1 }']}, noop: {}] # 1 # ``
            parallel: {cap: 2, processors: [mapping: 'root = [this, batch_size()]', unarchive: {format: json_array}]} # 7 8 x # 7 1 8 1 x!
            """)
    void givesBenthossResult(String yaml, String input, String expected) throws InterruptedException {
        assertThat(tester.processor(yaml).process(batchOf(input.split(" "))).stream()
                        .map(batch -> batch.stream()
                                .map(message -> message.text() + (message.error() == null ? "" : "!"))
                                .collect(Collectors.joining(" ")))
                        .collect(Collectors.joining(" / ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lines", "tar", "zip", "binary", "json_array"})
    void anArchiveOpensToWhatWentIn(String format) throws InterruptedException {
        List<Message> archived =
                run("archive: {format: " + format + ", path: 'f${! this }'}", batchOf("1", "22", "22"));
        List<Message> opened = run("unarchive: {format: " + format + "}", archived);

        assertThat(archived).hasSize(1);
        assertThat(opened).extracting(Message::text).containsExactly("1", "22", "22");
        assertThat(opened.get(1).metadata().get("archive_filename")).isEqualTo(format.length() == 3 ? "f22" : null);
    }

    @ParameterizedTest
    @EnumSource
    void whatIsCompressedIsSmallerAndComesBack(Codecs.Algorithm algorithm) throws InterruptedException {
        String text = "earthquake ".repeat(500);
        String config = "compress: {algorithm: " + algorithm.name().toLowerCase(Locale.ROOT) + "}";
        List<Message> compressed = run(config, batchOf(text));

        assertThat(compressed.get(0).bytes().length).isLessThan(500);
        assertThat(run("de" + config, compressed).get(0).text()).isEqualTo(text);
    }

    @Test
    void aChangedByteInWhatLz4WroteIsFound() throws Exception {
        byte[] frame = run("compress: {algorithm: lz4}", List.of(Message.of("pay 100")))
                .get(0)
                .bytes()
                .clone();
        frame[new String(frame, StandardCharsets.ISO_8859_1).indexOf("100")] = '9';

        assertThat(run("decompress: {algorithm: lz4}", List.of(Message.of(frame)))
                        .get(0)
                        .error())
                .contains("failed to decompress");
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "LZ4", "ZSTD", "BZIP2"})
    void streamsThatFollowEachOtherAreAllReadOrTheMessageIsFlagged(Codecs.Algorithm algorithm) throws Exception {
        String config = "decompress: {algorithm: " + algorithm.name().toLowerCase(Locale.ROOT) + "}";
        var streams = new ByteArrayOutputStream();
        streams.write(Codecs.compress(algorithm, 1, new byte[] {'a'}));
        byte[] empty = Codecs.compress(algorithm, 1, new byte[0]);
        for (int count = 0; count < 20_000; count++) {
            streams.write(empty);
        }
        int lastStart = streams.size();
        streams.write(Codecs.compress(algorithm, 1, new byte[] {'b'}));
        byte[] damaged = streams.toByteArray();
        damaged[lastStart] = 0;

        List<Message> results = run(config, List.of(Message.of(streams.toByteArray()), Message.of(damaged)));

        assertThat(results.get(0).error()).isNull();
        assertThat(results.get(0).text()).isEqualTo("ab");
        assertThat(results.get(1).error()).contains("failed to decompress");
    }

    @Test
    void csvOpensToAnObjectForEachRow() throws InterruptedException {
        List<Message> opened =
                run("unarchive: {format: csv}", batchOf("\uFEFFid,at\r\n1,\"a,\"\"b\"\"\"\r\n\r\n2,", "id,at\n1"));

        assertThat(opened)
                .extracting(Message::text)
                .containsExactly("{\"at\":\"a,\\\"b\\\"\",\"id\":\"1\"}", "{\"at\":\"\",\"id\":\"2\"}", "id,at\n1");
        assertThat(opened.get(2).error()).contains("line 2: there are 1 fields, where the first row has 2");
    }

    @Test
    void aMessageThatExpandsPastTheBudgetIsFlagged() throws InterruptedException {
        List<Message> bomb = run("compress: {algorithm: zstd}", List.of(Message.of(new byte[100 << 20])));

        assertThat(run("decompress: {algorithm: zstd}", bomb).get(0).error()).contains("expands to more than");
    }
}
