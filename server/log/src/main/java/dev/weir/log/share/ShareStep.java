package dev.weir.log.share;

import dev.weir.log.disk.NewerFormatException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A change to one share group's state in one partition.
 *
 * <p>The group's coordinator numbers its orders in rising order, and a step with a number below the last one does nothing. So
 * an order that arrives late cannot undo a later one.
 */
public sealed interface ShareStep {
    int encodedBytes();

    void writeTo(ByteBuffer out);

    static ShareStep readFrom(ByteBuffer in) throws NewerFormatException {
        byte code = in.get();
        return switch (code) {
            case Start.CODE -> new Start(in.getLong(), in.getLong(), in.get() != 0);
            case Remove.CODE -> new Remove(in.getLong());
            case Settle.CODE -> Settle.readBody(in);
            default -> throw new NewerFormatException("the journal has a step of a share group of kind " + code);
        };
    }

    /** Has the group begin at an offset. Unless it {@code replaces} it, a state that is there already stays. */
    record Start(long order, long offset, boolean replaces) implements ShareStep {
        static final byte CODE = 1;

        @Override
        public int encodedBytes() {
            return 2 + 2 * Long.BYTES;
        }

        @Override
        public void writeTo(ByteBuffer out) {
            out.put(CODE).putLong(order).putLong(offset).put((byte) (replaces ? 1 : 0));
        }
    }

    record Remove(long order) implements ShareStep {
        static final byte CODE = 2;

        @Override
        public int encodedBytes() {
            return 1 + Long.BYTES;
        }

        @Override
        public void writeTo(ByteBuffer out) {
            out.put(CODE).putLong(order);
        }
    }

    /** Ends deliveries, unless the state that they were made from has been replaced. */
    record Settle(long stateEpoch, List<OffsetRuns.Range<DeliveryOutcome>> outcomes) implements ShareStep {
        static final byte CODE = 3;

        @Override
        public int encodedBytes() {
            return 1 + Long.BYTES + Integer.BYTES + outcomes.size() * (2 * Long.BYTES + 1);
        }

        @Override
        @SuppressWarnings("EnumOrdinal")
        public void writeTo(ByteBuffer out) {
            out.put(CODE).putLong(stateEpoch).putInt(outcomes.size());
            outcomes.forEach(
                    range -> out.putLong(range.first()).putLong(range.end()).put((byte)
                            range.value().ordinal()));
        }

        @SuppressWarnings("EnumOrdinal")
        private static Settle readBody(ByteBuffer in) {
            Settle settle = new Settle(in.getLong(), new ArrayList<>());
            for (int left = in.getInt(); left > 0; left--) {
                settle.outcomes.add(
                        new OffsetRuns.Range<>(in.getLong(), in.getLong(), DeliveryOutcome.values()[in.get()]));
            }
            return settle;
        }
    }
}
