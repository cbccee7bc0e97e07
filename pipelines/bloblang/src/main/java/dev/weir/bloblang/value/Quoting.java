package dev.weir.bloblang.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Go's double-quoted string syntax. */
public final class Quoting {
    private static final String ESCAPED = "\007\b\f\n\r\t\013\\\"";
    private static final String LETTERS = "abfnrtv\\\"";

    private static final int MAX_EXCERPT = 200;

    private Quoting() {}

    public static String quote(String text) {
        StringBuilder out = new StringBuilder("\"");
        MemoryBudget budget = MemoryBudget.current();
        text.codePoints().forEach(point -> {
            budget.require(out.length());
            int escape = ESCAPED.indexOf(point);
            if (escape >= 0) {
                out.append('\\').append(LETTERS.charAt(escape));
            } else if (Utf8.isRawByte(point) || point < ' ' || point == 0x7f) {
                out.append("\\x%02x".formatted(point & 0xff));
            } else if (!isPrintable(point)) {
                out.append(Character.isBmpCodePoint(point) ? "\\u%04x".formatted(point) : "\\U%08x".formatted(point));
            } else {
                out.appendCodePoint(point);
            }
        });
        return out.append('"').toString();
    }

    private static boolean isPrintable(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL, Character.FORMAT, Character.PRIVATE_USE, Character.SURROGATE -> false;
            // Go knows emoji that are newer than this JVM's tables.
            case Character.UNASSIGNED -> point >= 0x1F300 && point < 0x1FB00;
            default -> point == ' ' || !Character.isSpaceChar(point);
        };
    }

    /** For an error's message, which should not repeat a huge value. */
    public static String excerpt(String text) {
        return text.length() <= MAX_EXCERPT ? quote(text) : quote(text.substring(0, MAX_EXCERPT)) + "...";
    }

    public static String unquote(String literal) {
        char mark = literal.length() < 2 ? 0 : literal.charAt(0);
        if ("\"'`".indexOf(mark) >= 0 && literal.charAt(literal.length() - 1) == mark) {
            String body = literal.substring(1, literal.length() - 1);
            if ((mark == '`' ? body : body.replaceAll("\\\\.", "")).indexOf(mark) < 0) {
                return mark == '`' ? body : unescape(body.equals("\\'") ? "'" : body);
            }
        }
        throw new EvaluationFailure("the text is not one quoted string");
    }

    /** Resolves the escapes in what stood between the quotes. */
    public static String unescape(String body) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int from = 0;
        for (int slash = body.indexOf('\\'); slash >= 0; slash = body.indexOf('\\', from)) {
            out.writeBytes(Utf8.encode(body.substring(from, slash)));
            try {
                from = readEscape(body, slash + 1, out);
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new EvaluationFailure(
                        "invalid escape " + body.substring(slash, Math.min(slash + 2, body.length())));
            }
        }
        out.writeBytes(Utf8.encode(body.substring(from)));
        return Utf8.decode(out.toByteArray());
    }

    private static int readEscape(String body, int at, ByteArrayOutputStream out) {
        char letter = body.charAt(at);
        if (LETTERS.indexOf(letter) >= 0) {
            out.write(ESCAPED.charAt(LETTERS.indexOf(letter)));
            return at + 1;
        } else if (letter == 'u' || letter == 'U') {
            int end = at + (letter == 'u' ? 5 : 9);
            out.writeBytes(Utf8.toValid(Character.toString(HexFormat.fromHexDigits(body, at + 1, end)))
                    .getBytes(UTF_8));
            return end;
        }
        out.write(
                letter == 'x'
                        ? HexFormat.fromHexDigits(body, at + 1, at + 3)
                        : Integer.parseUnsignedInt(body, at, at + 3, 8));
        return at + 3;
    }
}
