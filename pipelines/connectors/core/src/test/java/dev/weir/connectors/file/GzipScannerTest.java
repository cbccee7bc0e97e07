package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.compression.Codecs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GzipScannerTest {
    private final List<String> lines = new ArrayList<>();
    private final List<Integer> linesAtEachWait = new ArrayList<>();

    private static byte[] member(String text) throws IOException {
        return Codecs.compress(Codecs.Algorithm.GZIP, -1, text.getBytes(UTF_8));
    }

    /** As in a pipe whose writer pauses, nothing is available between two writes. */
    private void scan(List<byte[]> writes) throws IOException, InterruptedException {
        Iterator<byte[]> left = writes.iterator();
        InputStream pipe = new InputStream() {
            private InputStream write = InputStream.nullInputStream();

            @Override
            public int read() {
                throw new AssertionError("the source is read byte by byte");
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (write.available() == 0) {
                    linesAtEachWait.add(lines.size());
                    write = left.hasNext() ? new ByteArrayInputStream(left.next()) : write;
                }
                return write.read(into, offset, length);
            }
        };
        DecodingScanner.decompressing(
                        DecodingScanner.Compression.GZIP, new LineScanner("", new SizeLimit(100, "max_buffer")))
                .scan(pipe, message -> lines.add(message.text()));
    }

    @Test
    void theLinesOfAMemberGoOutBeforeTheNextArrives() throws Exception {
        scan(List.of(member("a\nb\n"), member("c\n")));

        assertThat(lines).containsExactly("a", "b", "c");
        assertThat(linesAtEachWait).startsWith(0, 2, 3);
    }

    @Test
    void linesThatTheWriterFlushedGoOutBeforeTheMemberEnds() throws Exception {
        var bytes = new ByteArrayOutputStream();
        byte[] flushed;
        try (var gzip = new GZIPOutputStream(bytes, true)) {
            gzip.write("a\nb\n".getBytes(UTF_8));
            gzip.flush();
            flushed = bytes.toByteArray();
            bytes.reset();
            gzip.write("c\n".getBytes(UTF_8));
        }

        scan(List.of(flushed, bytes.toByteArray()));

        assertThat(linesAtEachWait).startsWith(0, 2, 3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 13, 8192, 1_000_000})
    void membersMayBeginAndEndAnywhereInAWrite(int writeBytes) throws Exception {
        Random random = new Random(writeBytes);
        List<String> written = new ArrayList<>();
        var members = new ByteArrayOutputStream();
        for (int count : new int[] {1, 3000, 0, 2, 900}) {
            List<String> some = random.longs(count).mapToObj(Long::toString).toList();
            written.addAll(some);
            members.write(member(String.join("\n", some) + "\n"));
        }
        byte[] all = members.toByteArray();
        List<byte[]> writes = new ArrayList<>();
        for (int from = 0; from < all.length; from += writeBytes) {
            writes.add(Arrays.copyOfRange(all, from, Math.min(all.length, from + writeBytes)));
        }

        scan(writes);

        assertThat(lines).isEqualTo(written);
    }

    @Test
    void anyNumberOfEmptyMembersIsPassedOver() throws Exception {
        List<byte[]> writes = new ArrayList<>(Collections.nCopies(40_000, member("")));
        writes.add(member("a\n"));

        scan(writes);

        assertThat(lines).containsExactly("a");
    }

    @ParameterizedTest
    @CsvSource({"0, Not in GZIP format", "10, invalid block type", "-8, trailer", "-1, trailer"})
    void damageIsNamedAfterTheLinesBeforeIt(int position, String cause) throws Exception {
        byte[] damaged = member("b\n");
        damaged[Math.floorMod(position, damaged.length)] = -1;

        assertThatThrownBy(() -> scan(List.of(member("a\n"), damaged)))
                .hasMessageContainingAll("damaged in member 2", cause);
        assertThat(lines).startsWith("a");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 500, 5000})
    void theLinesBeforeAFaultInTheirOwnMemberGoOut(int count) throws Exception {
        List<String> written =
                new Random(count).longs(count).mapToObj(Long::toString).toList();
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes, true)) {
            gzip.write((String.join("\n", written) + "\n").getBytes(UTF_8));
            gzip.flush();
            bytes.write(-1);
        }

        assertThatThrownBy(() -> scan(List.of(bytes.toByteArray())))
                .hasMessage("its gzip data is damaged in member 1: invalid block type");
        assertThat(lines).isEqualTo(written);
    }

    @Test
    void plainTextIsNotCalledDamaged() {
        assertThatThrownBy(() -> scan(List.of("a\nb\n".getBytes(UTF_8))))
                .hasMessageStartingWith("it does not begin as gzip data does");
    }

    @Test
    void aMemberThatIsCutShortIsNamedAfterTheLinesBeforeIt() throws Exception {
        byte[] second = member("b\n");
        for (int length = 1; length < second.length; length++) {
            List<byte[]> writes = List.of(member("a\n"), Arrays.copyOf(second, length));
            lines.clear();

            assertThatThrownBy(() -> scan(writes)).hasMessage("its gzip data is cut short");
            assertThat(lines).startsWith("a");
        }
    }

    @Test
    void anEmptySourceIsNotGzip() {
        assertThatThrownBy(() -> scan(List.of())).hasMessage("its gzip data is cut short");
    }
}
