package dev.weir.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class RaftVotersTest {
    @Test
    void aChangeThatIsUnderWayIsStoredAsInFormatVersion1() {
        ByteBuffer stored = ByteBuffer.wrap(HexFormat.of()
                .parseHex("00000002" + "000000010000000a" + "000000040000000d" + "00000001" + "000000030000000c"));
        RaftVoters members =
                new RaftVoters(List.of(new RaftVoter(1, 10), new RaftVoter(4, 13)), List.of(new RaftVoter(3, 12)));

        ByteBuffer written = ByteBuffer.allocate(members.encodedBytes());
        members.writeTo(written);

        assertThat(written.flip()).isEqualTo(stored);
        assertThat(RaftVoters.readFrom(stored)).isEqualTo(members);
    }
}
