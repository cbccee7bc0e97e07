package dev.weir.bloblang.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Converts between bytes and strings without loss. A string in Go may hold any bytes, so each byte that is not UTF-8
 * becomes the lone surrogate from U+DC80 to U+DCFF that ends in it. Valid text never has one of those.
 */
public final class Utf8 {
    public static final char REPLACEMENT = '\uFFFD';
    private static final int RAW_BYTES = 0xDC00;

    private Utf8() {}

    public static String decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (text.indexOf(REPLACEMENT) < 0) {
            return text;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (RAW_BYTES + Byte.toUnsignedInt(in.get())));
        }
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        int lone = nextLoneSurrogate(text, 0);
        if (lone < 0) {
            return text.getBytes(UTF_8);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(text.length());
        int from = 0;
        for (; lone >= 0; lone = nextLoneSurrogate(text, from)) {
            out.writeBytes(text.substring(from, lone).getBytes(UTF_8));
            if (isRawByte(text.charAt(lone))) {
                out.write(text.charAt(lone));
            } else {
                out.writeBytes(String.valueOf(REPLACEMENT).getBytes(UTF_8));
            }
            from = lone + 1;
        }
        out.writeBytes(text.substring(from).getBytes(UTF_8));
        return out.toByteArray();
    }

    /** Whether a code point stands for a byte that is not UTF-8. */
    public static boolean isRawByte(int point) {
        return point >= RAW_BYTES + 0x80 && point <= RAW_BYTES + 0xFF;
    }

    public static boolean isValid(String text) {
        return nextLoneSurrogate(text, 0) < 0;
    }

    /** For text made of pieces, whose raw bytes may together be a character. Equal bytes must be equal strings. */
    public static String rejoined(String text) {
        return isValid(text) ? text : decode(encode(text));
    }

    /** With U+FFFD in place of each lone surrogate. */
    public static String toValid(String text) {
        int lone = nextLoneSurrogate(text, 0);
        if (lone < 0) {
            return text;
        }
        char[] chars = text.toCharArray();
        for (; lone >= 0; lone = nextLoneSurrogate(text, lone + 1)) {
            chars[lone] = REPLACEMENT;
        }
        return new String(chars);
    }

    private static int nextLoneSurrogate(String text, int from) {
        int at = from;
        // A loop this plain costs next to nothing on the usual text, which has no surrogates at all.
        while (at < text.length() && !Character.isSurrogate(text.charAt(at))) {
            at++;
        }
        while (at < text.length()) {
            int point = text.codePointAt(at);
            if (Character.getType(point) == Character.SURROGATE) {
                return at;
            }
            at += Character.charCount(point);
        }
        return -1;
    }
}
