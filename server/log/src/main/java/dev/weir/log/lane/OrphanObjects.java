package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.log.archive.ObjectName;
import dev.weir.log.table.TableChange;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Objects that a lane has found in the store and does not know, and since when. The lane's table keeps them across restarts. */
record OrphanObjects(long sinceMillis, List<ObjectName> names) {
    /** Any more wait until these have gone. */
    private static final int MOST = 2000;

    private static final byte[] KEY = "store orphans".getBytes(US_ASCII);

    static @Nullable OrphanObjects in(LaneState state) {
        byte[] stored = state.tableEntry(KEY);
        if (stored == null) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(stored);
        long sinceMillis = in.getLong();
        return new OrphanObjects(
                sinceMillis,
                US_ASCII.decode(in)
                        .toString()
                        .lines()
                        .flatMap(name -> ObjectName.parse(name).stream())
                        .toList());
    }

    /** The change that starts the wait of these objects, in place of any others. */
    static TableChange record(long nowMillis, Set<ObjectName> unknown) {
        if (unknown.isEmpty()) {
            return TableChange.remove(KEY);
        }
        byte[] names = unknown.stream()
                .limit(MOST)
                .map(ObjectName::toString)
                .collect(Collectors.joining("\n"))
                .getBytes(US_ASCII);
        return TableChange.put(
                KEY,
                ByteBuffer.allocate(Long.BYTES + names.length)
                        .putLong(nowMillis)
                        .put(names)
                        .array());
    }
}
