package dev.weir.broker.share;

import dev.weir.log.share.OffsetRuns.Range;
import java.util.ArrayList;
import java.util.List;

/** What one request acknowledges in one partition: runs of offsets in rising order, each with Kafka's code for its type. */
final class Acknowledgements {
    static final byte GAP = 0;
    static final byte ACCEPT = 1;
    static final byte RELEASE = 2;
    static final byte REJECT = 3;
    static final byte RENEW = 4;

    private final List<Range<Byte>> runs = new ArrayList<>(1);
    private final byte highestType;
    private boolean isMalformed;

    Acknowledgements(boolean mayRenew) {
        highestType = mayRenew ? RENEW : REJECT;
    }

    /** One type stands for all the offsets. */
    void add(long first, long last, List<Byte> types) {
        isMalformed |= first < (runs.isEmpty() ? 0 : runs.get(runs.size() - 1).end())
                || last < first
                || last == Long.MAX_VALUE
                || (types.size() != 1 && types.size() != last - first + 1)
                || types.stream().anyMatch(type -> type < 0 || type > highestType);
        for (int from = 0, to = 1; !isMalformed && from < types.size(); to++) {
            if (to == types.size() || !types.get(to).equals(types.get(from))) {
                runs.add(new Range<>(first + from, to == types.size() ? last + 1 : first + to, types.get(from)));
                from = to;
            }
        }
    }

    boolean isMalformed() {
        return isMalformed;
    }

    List<Range<Byte>> runs() {
        return runs;
    }
}
