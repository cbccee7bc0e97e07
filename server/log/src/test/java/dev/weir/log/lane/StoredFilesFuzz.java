package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.NewerFormatException;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Utils;

/**
 * A Jazzer target for the journal, checkpoints or indexes, by the suffix that it is started with. The input overwrites,
 * copies and cuts parts of a lane's files. The lane must name the damage, or else give back just what was written.
 */
public final class StoredFilesFuzz {
    private static final int EDIT_BYTES = 8;

    private static String suffix;
    private static Map<Path, ByteBuffer> files;
    private static List<Batches.Stored> written;

    private StoredFilesFuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        suffix = arguments[0];
        LaneRig rig = LaneRig.withPartitions(1, new RollPolicy(6000, Long.MAX_VALUE));
        for (int i = 0; i < 15; i++) {
            rig.fill(0, 10);
            rig.simulation.advance(200);
        }
        written = rig.readAll(rig.partition(0));
        rig.await(done -> rig.lane.close(() -> done.accept(true)));
        files = rig.disk.contents();
        assertThat(rig.disk.files(suffix)).isNotEmpty();
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Map<Path, byte[]> damaged = new TreeMap<>();
        files.forEach((path, bytes) -> damaged.put(path, Utils.toArray(bytes)));
        List<Path> targets = damaged.keySet().stream()
                .filter(path -> path.toString().endsWith(suffix))
                .toList();
        for (ByteBuffer edits = ByteBuffer.wrap(input); edits.remaining() >= EDIT_BYTES; ) {
            damaged.compute(
                    targets.get(Byte.toUnsignedInt(edits.get()) % targets.size()),
                    (path, bytes) -> edited(bytes, edits.get(), edits.getChar(), edits.getInt()));
        }
        LaneRig rig = new LaneRig(1);
        for (Map.Entry<Path, byte[]> file : damaged.entrySet()) {
            rig.disk.writeAtomically(file.getKey(), ByteBuffer.wrap(file.getValue()));
        }
        try {
            rig.open();
            List<Batches.Stored> read = rig.partition(0) == null ? List.of() : rig.readAll(rig.partition(0));
            // A journal that has lost its end, and every sign of it, is like one that was never longer.
            assertThat(read).isEqualTo(suffix.equals(".journal") ? written.subList(0, read.size()) : written);
        } catch (DamagedFileException | NewerFormatException named) {
            assertThat(named.getMessage()).contains("/");
        }
    }

    private static byte[] edited(byte[] bytes, byte kind, int place, int operand) {
        if (bytes.length == 0) {
            return bytes;
        }
        int at = place % bytes.length;
        int from = (operand >>> 16) % bytes.length;
        switch (kind & 3) {
            case 0 -> bytes[at] = (byte) operand;
            case 1 -> Arrays.fill(bytes, at, Math.min(bytes.length, at + (operand >>> 20)), (byte) operand);
            // Whole frames and rows that are moved keep their checksums.
            case 2 ->
                System.arraycopy(bytes, from, bytes, at, Math.min(operand & 0xfff, bytes.length - Math.max(from, at)));
            default -> {
                return Arrays.copyOf(bytes, at);
            }
        }
        return bytes;
    }
}
