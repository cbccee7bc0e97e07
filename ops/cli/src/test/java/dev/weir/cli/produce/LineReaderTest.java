package dev.weir.cli.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
    /** Each character of these strings stands for one byte. */
    private static List<String> lines(String input) throws IOException, BadLine {
        var reader = new LineReader(new ByteArrayInputStream(input.getBytes(ISO_8859_1)), 100_000);
        List<String> lines = new ArrayList<>();
        for (byte[] line = reader.next(); line != null; line = reader.next()) {
            lines.add(new String(line, ISO_8859_1));
        }
        return lines;
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\nb\n", "a\nb", "a\r\nb\r\n", "\357\273\277a\n\357\273\277b\n", "\n\r\na\n\nb\n\n"})
    void filesFromAnySystemReadAlike(String input) throws Exception {
        assertThat(lines(input)).containsExactly("a", "b");
    }

    @Test
    void everyOtherByteIsKept() throws Exception {
        String longerThanTheBuffer = "x".repeat(70_000);

        assertThat(lines(" a\r\0\377 \n" + longerThanTheBuffer + "\r\n"))
                .containsExactly(" a\r\0\377 ", longerThanTheBuffer);
        assertThat(lines(" \t\r\n")).containsExactly(" \t");
        assertThat(lines("")).isEmpty();
    }

    @Test
    void inputThatIsNotLinesIsRefused() {
        assertThatThrownBy(() -> lines("\377\376a\0\n\0")).hasMessageContaining("UTF-16");
        assertThatThrownBy(() -> lines("\037\213\010\0")).hasMessageContaining("gunzip");
        assertThatThrownBy(() -> lines("a\rb\r")).hasMessageContaining("CR alone");
        assertThatThrownBy(() -> lines("x".repeat(100_001))).hasMessage("longer than 100000 bytes");
    }
}
