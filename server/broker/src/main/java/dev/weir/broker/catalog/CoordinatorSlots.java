package dev.weir.broker.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32C;

/**
 * Group ids hash to a fixed number of slots, which metadata maps to coordinator lanes. Stored state is found through
 * this hash, so neither it nor the count may ever change.
 */
public final class CoordinatorSlots {
    public static final int COUNT = 256;

    private CoordinatorSlots() {}

    /** The lowest eight bits of the CRC-32C of the id in UTF-8. */
    public static int of(String id) {
        CRC32C crc = new CRC32C();
        crc.update(id.getBytes(UTF_8));
        return (int) (crc.getValue() % COUNT);
    }
}
