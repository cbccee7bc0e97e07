package dev.weir.log.partition;

import dev.weir.log.LaneId;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How a partition stands to one lane. Metadata decides when a move begins, ends or is cancelled, and the two lanes take the
 * steps between.
 *
 * @param epochOffset added to the lane's term, it gives the partition's leader epoch
 * @param attempt names one try at a move, and is 0 for a partition that is settled
 * @param source the lane that an arriving partition is copied from
 */
public record Residence(Phase phase, int epochOffset, long attempt, LaneId source) {
    public static final int BYTES = 1 + 2 * Integer.BYTES + Long.BYTES;
    /** Of a partition that has never moved. */
    public static final Residence ORIGINAL = settled(0);

    /** The order gives the stored codes. */
    public enum Phase {
        SETTLED,
        /** It serves, and is being copied to another lane. */
        LEAVING,
        /** It neither serves nor changes, so that the other lane can take its last records and its state. */
        FROZEN,
        ARRIVING,
        /** The copy is whole, and waits for metadata to name its lane. */
        ARRIVED
    }

    public static Residence settled(int epochOffset) {
        return new Residence(Phase.SETTLED, epochOffset, 0, LaneId.METADATA);
    }

    public static Residence leaving(int epochOffset, long attempt) {
        return new Residence(Phase.LEAVING, epochOffset, attempt, LaneId.METADATA);
    }

    public static Residence arriving(LaneId source, long attempt) {
        return new Residence(Phase.ARRIVING, 0, attempt, source);
    }

    public boolean serves() {
        return phase == Phase.SETTLED || phase == Phase.LEAVING;
    }

    public boolean isIncoming() {
        return phase == Phase.ARRIVING || phase == Phase.ARRIVED;
    }

    Residence in(Phase next) {
        return new Residence(next, epochOffset, attempt, source);
    }

    /** What it becomes when metadata asks for another, or null if the partition's records are of no use for that. */
    public @Nullable Residence after(Residence wanted) {
        if (wanted.isIncoming() ? !isIncoming() : phase == Phase.ARRIVING) {
            return null;
        }
        return attempt != 0 && attempt == wanted.attempt && isIncoming() == wanted.isIncoming() ? this : wanted;
    }

    @SuppressWarnings("EnumOrdinal")
    public void writeTo(ByteBuffer out) {
        out.put((byte) phase.ordinal()).putInt(epochOffset).putLong(attempt).putInt(source.number());
    }

    public static Residence readFrom(ByteBuffer in) {
        return new Residence(Phase.values()[in.get()], in.getInt(), in.getLong(), new LaneId(in.getInt()));
    }
}
