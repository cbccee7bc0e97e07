package dev.weir.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFieldTest {
    private static final byte[] LINE = """
            {"user":{"id":"né","tags":[true,1.50]},"id":7,"a.b":"dotted","gone":null,"xid":0}""".getBytes(UTF_8);

    @ParameterizedTest
    @CsvSource({"id, 7", "user.id, né", "user.tags.0, true", "user.tags.1, 1.50", "a.b, dotted", "gone,"})
    void findsScalarsAsWritten(String path, String text) throws BadLine {
        assertThat(JsonField.read(LINE, path)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"user", "tags.0", "x.id", ".id", "b", ""})
    void anythingElseIsMissing(String path) {
        assertThatThrownBy(() -> JsonField.read(LINE, path)).hasMessage("no string or number at field '" + path + "'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"id":1          | not valid JSON
            id=1             | not valid JSON
            {"id":1},        | not valid JSON
            {"id":1}{"id":2} | more than one JSON value
            """)
    void theWholeLineMustBeOneValue(String line, String message) {
        assertThatThrownBy(() -> JsonField.read(line.getBytes(UTF_8), "id")).hasMessageContaining(message);
    }
}
