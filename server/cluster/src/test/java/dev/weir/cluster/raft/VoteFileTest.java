package dev.weir.cluster.raft;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.RaftVoter;
import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.LocalDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VoteFileTest {
    private static byte[] inFormatVersion1(int token, long term, RaftVoter voted) {
        ByteBuffer bytes =
                ByteBuffer.allocate(32).put("WVOT".getBytes(US_ASCII)).putInt(1);
        bytes.putInt(token).putLong(term).putInt(voted.node()).putInt(voted.token());
        return bytes.putInt(Checksums.of(bytes, 0, bytes.position())).array();
    }

    @Test
    void aVoteIsReadAndWrittenAsInFormatVersion1(@TempDir Path directory) throws IOException {
        Path path = Files.write(directory.resolve("vote"), inFormatVersion1(7, 5, new RaftVoter(2, 9)));

        VoteFile file = VoteFile.read(new LocalDisk(), path);

        assertThat(file.token()).isEqualTo(7);
        assertThat(file.getTerm()).isEqualTo(5);
        assertThat(RaftPeerIds.memberOf(file.getVotedFor())).isEqualTo(new RaftVoter(2, 9));

        assertThat(file.setTermAndVotedFor(6, RaftPeerIds.of(new RaftVoter(3, 11))))
                .isTrue();
        assertThat(path).hasBinaryContent(inFormatVersion1(7, 6, new RaftVoter(3, 11)));
    }
}
