package dev.weir.bloblang.format;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Four bytes in five printable characters, as btoa and PostScript write them, without their brackets. */
public final class Ascii85 {
    /** The digits of ZeroMQ's variant, which has no short form for zeros and no partial groups. */
    private static final String Z85 =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    private Ascii85() {}

    public static String encodeZ85(byte[] bytes) {
        if (bytes.length % 4 != 0) {
            throw new EvaluationFailure("z85 takes a multiple of four bytes");
        }
        return translated(encode(bytes).replace("z", "!!!!!"), digit -> Z85.charAt(digit - '!'));
    }

    public static byte[] decodeZ85(String text) {
        if (text.length() % 5 != 0 || text.chars().anyMatch(digit -> Z85.indexOf(digit) < 0)) {
            throw new EvaluationFailure("the text is not z85");
        }
        return decode(translated(text, digit -> '!' + Z85.indexOf(digit)));
    }

    private static String translated(String text, IntUnaryOperator digits) {
        StringBuilder out = new StringBuilder(text.length());
        text.chars().map(digits).forEach(out::appendCodePoint);
        return out.toString();
    }

    public static String encode(byte[] bytes) {
        StringBuilder out = new StringBuilder();
        for (int from = 0; from < bytes.length; from += 4) {
            long word = Integer.toUnsignedLong(
                    ByteBuffer.wrap(Arrays.copyOfRange(bytes, from, from + 4)).getInt());
            int count = Math.min(4, bytes.length - from);
            if (word == 0 && count == 4) {
                out.append('z');
                continue;
            }
            char[] digits = new char[5];
            for (int i = 4; i >= 0; i--, word /= 85) {
                digits[i] = (char) ('!' + word % 85);
            }
            out.append(digits, 0, count + 1);
        }
        return out.toString();
    }

    public static byte[] decode(String text) {
        MappingLimits.checkTextLength(
                text.length() + 4.0 * text.chars().filter(digit -> digit == 'z').count());
        String digits = text.replaceAll("\\s", "").replace("z", "!!!!!");
        if (digits.length() % 5 == 1 || digits.chars().anyMatch(digit -> digit < '!' || digit > 'u')) {
            throw new EvaluationFailure("the text is not ascii85");
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int from = 0; from < digits.length(); from += 5) {
            int count = Math.min(5, digits.length() - from);
            int word = 0;
            for (int i = 0; i < 5; i++) {
                word = word * 85 + (i < count ? digits.charAt(from + i) : 'u') - '!';
            }
            out.write(ByteBuffer.allocate(4).putInt(word).array(), 0, count - 1);
        }
        return out.toByteArray();
    }
}
