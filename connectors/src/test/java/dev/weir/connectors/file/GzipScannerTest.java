package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.compression.Codecs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class GzipScannerTest {
    private static byte[] member(String text) throws IOException {
        return Codecs.compress(Codecs.Algorithm.GZIP, -1, text.getBytes(UTF_8));
    }

    /** As in a pipe whose writer pauses, nothing is available between two writes. */
    private static List<String> linesOf(List<byte[]> writes) throws IOException, InterruptedException {
        var pipe = new SequenceInputStream(Collections.enumeration(
                writes.stream().map(ByteArrayInputStream::new).toList()));
        List<String> lines = new ArrayList<>();
        new GzipScanner(new LineScanner("", new SizeLimit(100, "max_buffer")))
                .scan(pipe, message -> lines.add(message.text()));
        return lines;
    }

    @Test
    void aMemberThatArrivesLateIsRead() throws Exception {
        assertThat(linesOf(List.of(member("a\n"), member("b\n")))).containsExactly("a", "b");
    }

    @Test
    void anyNumberOfEmptyMembersIsPassedOver() throws Exception {
        List<byte[]> writes = new ArrayList<>(Collections.nCopies(40_000, member("")));
        writes.add(member("a\n"));

        assertThat(linesOf(writes)).containsExactly("a");
    }

    @Test
    void damageAfterTheFirstMemberIsNotTakenForTheEnd() throws Exception {
        byte[] damaged = member("b\n");
        damaged[0] = 0;

        assertThatThrownBy(() -> linesOf(List.of(member("a\n"), damaged)))
                .hasMessageContaining("after a valid .gz stream");
    }

    @Test
    void aMemberThatIsCutShortIsNamed() throws Exception {
        byte[] second = member("b\n");
        for (int length = 2; length < second.length; length++) {
            List<byte[]> writes = List.of(member("a\n"), Arrays.copyOf(second, length));

            assertThatThrownBy(() -> linesOf(writes)).hasMessageMatching("(?i).*(cut short|premature end).*");
        }
    }
}
