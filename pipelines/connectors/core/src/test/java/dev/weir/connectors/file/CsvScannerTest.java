package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.io.ByteArrayInputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvScannerTest {
    private static final List<String> CLEAN =
            List.of("{\"id\":\"1\",\"name\":\"Ann, B\"}", "{\"id\":\"2\",\"name\":\"Zoë\\nK\"}");
    private static final SizeLimit LIMIT = new SizeLimit(16 << 20, "max_buffer");

    private final List<String> emitted = new ArrayList<>();

    @TempDir
    Path directory;

    private List<String> scan(String content) throws Exception {
        CsvScanner.withHeader(null, LIMIT)
                .scan(new ByteArrayInputStream(Json.toBytes(content)), message -> emitted.add(message.text()));
        return emitted;
    }

    private List<Message> read(String content, String fields) throws Exception {
        Path file = Files.write(directory.resolve("data"), Json.toBytes(content));
        return new ComponentTester()
                .read("file: {paths: ['%s'], scanner: {csv: {%s}}}".formatted(file, fields)).stream()
                        .flatMap(List::stream)
                        .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,\"Ann, B\"\n2,\"Zoë\nK\"\n",
                "\uFEFFid,name\r\n1,\"Ann, B\"\r\n2,\"Zoë\r\nK\"",
                "id,name\r1,\"Ann, B\"\r2,\"Zoë\rK\"\r",
                "id,name\r\r\n1,\"Ann, B\"\r\r\n2,\"Zoë\nK\"\r\r\n",
                "id,name,,\n1,\"Ann, B\",,\n2,\"Zoë\nK\"\n,,,\n",
                "id,name\n1,\"Ann, B\",\n2,\"Zoë\nK\",\n",
                "\uFEFFsep=;\r\nid;name\n1;Ann, B\n2;\"Zoë\nK\"\n",
                "\"sep=:\"\nid:name\n1:Ann, B\n2:\"Zoë\nK\"\n",
                "id;name\n1;Ann, B\n2;\"Zoë\nK\"\n",
                "\"id\"\t\"name\"\n1\tAnn, B\n2\t\"Zoë\nK\"\n",
                "id, name\n1, \"Ann, B\"\n2 , \"Zoë\nK\"\n",
                " \n,\nid ,name \n\n1,\"Ann, B\"\n ,\n2,\"Zoë\nK\"\n\n"
            })
    void aFileAsPeopleSaveItReadsLikeTheCleanOne(String content) throws Exception {
        assertThat(scan(content)).isEqualTo(CLEAN);
    }

    @Test
    void inOneColumnAQuotedEmptyCellAndSpacesAreValues() throws Exception {
        assertThat(scan("a\n\"\"\n\n \nx;y\n")).containsExactly("{\"a\":\"\"}", "{\"a\":\" \"}", "{\"a\":\"x;y\"}");
    }

    @Test
    void spacesAndUnnamedValuesAreKeptWhereTheyAreNotLayout() throws Exception {
        assertThat(scan(",a,b\n0, x ,\n\"\",\"\",\"\"\n"))
                .containsExactly("{\"\":\"0\",\"a\":\" x \",\"b\":\"\"}", "{\"a\":\"\",\"b\":\"\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Orders\nid,name\n1,Ann\n",
                "People,\ncountry,2024\nFR,68\nDE,84",
                "Customers\nName;City\nAnn;Oslo",
                "Report for Jan 5, 2024\nid,name\n1,a\n2,b",
                "#comment\nid\n1\n2",
                "Export\nName;Sum\nAnn;1,50\nBo;2,50",
                "People,,\nSource: census,,\ncountry,2023,2024\nFR,67,68",
                "Orders, March\n\nid,name,size\n1,Ann,3\n",
                "Orders, March\n\nid,name\n1,Ann\n",
                "Orders, March, final\nid,name\n1,Ann\n",
                "Orders,,\n,,\nid,name,size\n1,Ann,3\n",
                "Orders\nid;name\n1;Ann\n",
                "Orders\nid,2023,2024\n1,2,3\n",
                "# made by hand, in March\nid,name\nx,Ann\n",
                "Exported,2024-03-01\nBy,Ann\n\nid,name,size\n1,Ann,3\n"
            })
    void aTitleIsNamedBeforeAnyRowIsEmitted(String content) {
        assertThatThrownBy(() -> scan(content))
                .hasMessageContaining("line 1")
                .hasMessageContaining("a title or a comment above the header");
        assertThat(emitted).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#,name\nx,Ann\ny,Bo\n",
                "# x,y\n1,2\n3,4\n",
                "tags\n\"a;b\"\n\"c;5\"\n",
                "# of items,name\nthree,a\nfour,b",
                "name,city\n\nAnn,Oslo\nBo,75001",
                "a,b\n\nw,x\ny,z\n",
                "a,b\nw,\ny,z\n"
            })
    void anUnusualHeaderIsNotTakenForATitle(String content) throws Exception {
        assertThat(scan(content)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a,b~1,2~3,4,~   | 1 | line 3 has 3 fields, but the header has 2
            a,b~1,2,~3,4~   | 1 | line 3 has 2 fields, but the first row has 3
            a,b~1,2~3,"4~5~ | 1 | line 3 opens a quote that is never closed
            a,,~1,,~2,3,4~  | 1 | line 3 has values in several columns that the header gives no name
            a;b, c~1;2,5~   | 0 | line 1 has more than one of comma, semicolon and tab
            a,b~1,2~  ~3,4~ | 1 | line 3 has 1 fields
            a,b,a~1,2,3~    | 0 | names the column 'a' twice
            """)
    void whatIsAmbiguousIsNamedAfterTheRowsBeforeIt(String content, int rows, String message) {
        assertThatThrownBy(() -> scan(content.replace('~', '\n'))).hasMessageContaining(message);
        assertThat(emitted).hasSize(rows);
    }

    @Test
    void continueOnErrorFlagsEachBadRowAndKeepsItsText() throws Exception {
        String latin = Json.toText("5,Zoë".getBytes(ISO_8859_1));
        byte[] content = Json.toBytes("id,size\n1,ok\n2,\"x\"y\n3\n4,a,b\n" + latin + "\n6,ok\n");
        List<Message> rows = new ArrayList<>();

        new CsvScanner(new CsvReader.Options(null, "", "", true, false), true, List.of(), 0, LIMIT)
                .scan(new ByteArrayInputStream(content), rows::add);

        assertThat(rows)
                .extracting(Message::error)
                .containsExactly(
                        null,
                        "line 3 has text after a closing quote",
                        "line 4 has 1 fields, but the header has 2",
                        "line 5 has 3 fields, but the header has 2",
                        "line 6 is not UTF-8; save the file as CSV in UTF-8",
                        null);
        assertThat(rows)
                .extracting(row -> row.metadata().get("csv_text"))
                .containsExactly(null, "2,\"x\"y", "3", "4,a,b", latin, null);
        assertThat(rows.get(5).text()).isEqualTo("{\"id\":\"6\",\"size\":\"ok\"}");
        assertThat(rows.get(5).metadata()).containsEntry("csv_row", 5L);
    }

    @Test
    void aCarriageReturnInsideACellIsKept() throws Exception {
        assertThat(scan("a,b\r\n\"1\n2\",\"3\r4\r\n5\"\r\n")).containsExactly("{\"a\":\"1\\n2\",\"b\":\"3\\r4\\n5\"}");
    }

    @Test
    void lazyQuotesKeepAQuoteThatIsOutOfPlace() throws Exception {
        assertThat(read("a,b\n\"the \"big\" one\",5\" disk\n1,2\n", "lazy_quotes: true"))
                .extracting(Message::text)
                .containsExactly("{\"a\":\"the \\\"big\\\" one\",\"b\":\"5\\\" disk\"}", "{\"a\":\"1\",\"b\":\"2\"}");
    }

    @Test
    void aDelimiterThatIsSetIsNeverGuessed() throws Exception {
        assertThat(read("a;b\n1;2\n", "custom_delimiter: ','"))
                .extracting(Message::text)
                .containsExactly("{\"a;b\":\"1;2\"}");
    }

    @Test
    void theHeaderAndTheWidthCanBeRequired() throws Exception {
        assertThat(read("a,b\n1,2\n", "expected_headers: [a, b], expected_number_of_fields: 2"))
                .hasSize(1);
        assertThatThrownBy(() -> read("a,c\n1,2\n", "expected_headers: [a, b]"))
                .hasMessageContaining("the header is [a, c]");
        assertThatThrownBy(() -> read("1,2\n", "parse_header_row: false, expected_number_of_fields: 3"))
                .hasMessageContaining("line 1 has 2 fields");
    }

    @Test
    void aHeaderThatIsExpectedIsNoTitle() throws Exception {
        assertThatThrownBy(() -> read("tags\na;b\nc;d\n", "")).hasMessageContaining("set expected_headers");
        assertThat(read("tags\na;b\nc;d\n", "expected_headers: [tags]")).hasSize(2);
    }

    @Test
    void aRowOfCountlessCellsIsRefused() {
        assertThatThrownBy(() -> scan("a;b\n" + "x;".repeat(5_000_000))).hasMessageContaining("a million delimiters");
    }

    @Test
    @Timeout(20)
    void eachRowOfALiveStreamIsReadWithoutWaitingForTheNext() throws Exception {
        try (var out = new PipedOutputStream();
                var in = new PipedInputStream(out)) {
            out.write("a,b\r\n1,2\r\n".getBytes(UTF_8));
            CsvReader reader = new CsvReader(in, new CsvReader.Options(null, "", "", true, false), LIMIT);
            assertThat(reader.next().cells()).containsExactly("1", "2");
            out.write("3,4\r\n".getBytes(UTF_8));
            assertThat(reader.next().cells()).containsExactly("3", "4");
        }
    }
}
