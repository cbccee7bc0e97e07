package dev.weir.cli.terminal;

import java.util.HexFormat;

/** Names come from other clients, and must not be able to move the cursor or forge a line. */
public final class Printable {
    private Printable() {}

    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (steersTerminal(c)) {
                escaped.append(code(c));
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }

    static boolean steersTerminal(int c) {
        boolean breaksOrReversesLine = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
        return Character.isISOControl(c) || breaksOrReversesLine;
    }

    /** The escape that JSON and Java share. */
    static String code(int c) {
        return "\\u" + HexFormat.of().toHexDigits((char) c);
    }
}
