package dev.weir.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class MembersTest {
    @Test
    void aChangeThatIsUnderWayIsStoredAsInFormatVersion1() {
        ByteBuffer stored = ByteBuffer.wrap(HexFormat.of()
                .parseHex("00000002" + "000000010000000a" + "000000040000000d" + "00000001" + "000000030000000c"));
        Members members = new Members(List.of(new Member(1, 10), new Member(4, 13)), List.of(new Member(3, 12)));

        ByteBuffer written = ByteBuffer.allocate(members.encodedBytes());
        members.writeTo(written);

        assertThat(written.flip()).isEqualTo(stored);
        assertThat(Members.readFrom(stored)).isEqualTo(members);
    }
}
