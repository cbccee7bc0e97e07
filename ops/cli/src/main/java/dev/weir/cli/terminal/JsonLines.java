package dev.weir.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one JSON value a line, buffered until {@link #flush}. */
public final class JsonLines implements Flushable {
    private final JsonGenerator generator;

    public JsonLines(OutputStream out) throws IOException {
        generator = new JsonFactory()
                .createGenerator(new OutputStreamWriter(out, UTF_8))
                .setCharacterEscapes(new TerminalSafeEscapes())
                .setRootValueSeparator(new SerializedString(""));
    }

    public void write(Object value) throws IOException {
        writeValue(value);
        generator.writeRaw('\n');
    }

    @Override
    public void flush() throws IOException {
        generator.flush();
    }

    private void writeValue(@Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> object) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> field : object.entrySet()) {
                generator.writeFieldName(field.getKey().toString());
                writeValue(field.getValue());
            }
            generator.writeEndObject();
        } else if (value instanceof Collection<?> array) {
            generator.writeStartArray();
            for (Object element : array) {
                writeValue(element);
            }
            generator.writeEndArray();
        } else {
            generator.writeObject(value);
        }
    }

    /** JSON allows some characters raw that a terminal obeys. */
    private static final class TerminalSafeEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1L;
        private static final int DELETE = 0x7f;

        private final int[] ascii = standardAsciiEscapesForJSON();

        TerminalSafeEscapes() {
            ascii[DELETE] = ESCAPE_STANDARD;
        }

        @Override
        public int[] getEscapeCodesForAscii() {
            return ascii;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int c) {
            return Printable.steersTerminal(c) ? new SerializedString(Printable.code(c)) : null;
        }
    }
}
