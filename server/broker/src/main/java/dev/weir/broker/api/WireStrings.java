package dev.weir.broker.api;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Keeps out names that would spoil other clients' replies, such as the list of all groups. */
public final class WireStrings {
    private static final int MAX_BYTES_PER_CHAR = 3;

    private WireStrings() {}

    /** Each byte of malformed UTF-8 is decoded to a character of three, so a string can outgrow its field. */
    public static boolean canEcho(String received) {
        return received.length() <= Short.MAX_VALUE / MAX_BYTES_PER_CHAR
                || received.getBytes(UTF_8).length <= Short.MAX_VALUE;
    }
}
