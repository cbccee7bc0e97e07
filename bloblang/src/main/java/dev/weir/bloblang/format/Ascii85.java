package dev.weir.bloblang.format;

import dev.weir.bloblang.value.Failure;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Four bytes in five printable characters, as btoa and PostScript write them, without their brackets. */
public final class Ascii85 {
    private Ascii85() {}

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
        String digits = text.replaceAll("\\s", "").replace("z", "!!!!!");
        if (digits.length() % 5 == 1 || digits.chars().anyMatch(digit -> digit < '!' || digit > 'u')) {
            throw new Failure("the text is not ascii85");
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
