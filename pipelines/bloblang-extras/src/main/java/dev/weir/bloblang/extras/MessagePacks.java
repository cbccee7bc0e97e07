package dev.weir.bloblang.extras;

import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** Between MessagePack and Bloblang's values. */
final class MessagePacks {
    private MessagePacks() {}

    static byte[] write(@Nullable Object value) {
        // A value that repeats its parts is far larger once it is written.
        MappingLimits.checkTextLength((double) Weights.deep(value, MappingLimits.MAX_TEXT_LENGTH));
        try (MessageBufferPacker out = MessagePack.newDefaultBufferPacker()) {
            write(out, value, 0);
            return out.toByteArray();
        } catch (IOException | IllegalArgumentException e) {
            throw new EvaluationFailure("cannot write MessagePack: " + e.getMessage());
        }
    }

    private static void write(MessagePacker out, @Nullable Object value, int depth) throws IOException {
        checkDepth(depth);
        if (value instanceof Map) {
            Map<String, @Nullable Object> fields = new TreeMap<>(Values.object(value));
            out.packMapHeader(fields.size());
            for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
                write(out, field.getKey(), depth);
                write(out, field.getValue(), depth + 1);
            }
        } else if (value instanceof List<?> elements) {
            out.packArrayHeader(elements.size());
            for (Object element : elements) {
                write(out, element, depth + 1);
            }
        } else if (value instanceof String text) {
            byte[] bytes = Values.bytes(text);
            out.packRawStringHeader(bytes.length).writePayload(bytes);
        } else if (value instanceof byte[] bytes) {
            out.packBinaryHeader(bytes.length).writePayload(bytes);
        } else if (value instanceof Long number) {
            out.packLong(number);
        } else if (value instanceof BigInteger number) {
            out.packBigInteger(number);
        } else if (value instanceof Number number) {
            out.packDouble(number.doubleValue());
        } else if (value instanceof Boolean bool) {
            out.packBoolean(bool);
        } else if (value instanceof ZonedDateTime time) {
            out.packTimestamp(time.toInstant());
        } else {
            out.packNil();
        }
    }

    static @Nullable Object read(byte[] bytes) {
        try (MessageUnpacker in = MessagePack.newDefaultUnpacker(bytes)) {
            Object value = read(in, bytes.length, 0);
            if (in.hasNext()) {
                throw new EvaluationFailure("something follows the MessagePack value");
            }
            return value;
        } catch (IOException | MessagePackException | DateTimeException | ArithmeticException e) {
            throw new EvaluationFailure("invalid MessagePack: " + e);
        }
    }

    /** No length that the input claims is allocated before it is known to be there. */
    private static @Nullable Object read(MessageUnpacker in, int size, int depth) throws IOException {
        checkDepth(depth);
        MemoryBudget budget = MemoryBudget.current();
        Object value = switch (in.getNextFormat().getValueType()) {
            case NIL -> {
                in.unpackNil();
                yield null;
            }
            case BOOLEAN -> in.unpackBoolean();
            case INTEGER -> Arithmetic.narrow(in.unpackBigInteger());
            case FLOAT -> in.unpackDouble();
            case STRING -> Values.toText(payload(in, in.unpackRawStringHeader(), size));
            case BINARY -> payload(in, in.unpackBinaryHeader(), size);
            case EXTENSION -> in.unpackTimestamp().atZone(ZoneOffset.UTC);
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                for (int left = in.unpackArrayHeader(); left > 0; left--) {
                    budget.charge(Weights.ELEMENT);
                    elements.add(read(in, size, depth + 1));
                }
                yield elements;
            }
            case MAP -> {
                Map<String, @Nullable Object> fields = new HashMap<>();
                for (int left = in.unpackMapHeader(); left > 0; left--) {
                    budget.charge(Weights.FIELD);
                    fields.put(Values.toText(read(in, size, depth + 1)), read(in, size, depth + 1));
                }
                yield fields;
            }
        };
        budget.charge(Weights.shallow(value));
        return value;
    }

    private static byte[] payload(MessageUnpacker in, int length, int size) throws IOException {
        if (length > size - in.getTotalReadBytes()) {
            throw new EOFException("it is cut short");
        }
        return in.readPayload(length);
    }

    private static void checkDepth(int depth) {
        if (depth > MappingLimits.MAX_DEPTH) {
            throw new EvaluationFailure("the value is nested more than " + MappingLimits.MAX_DEPTH + " deep");
        }
    }
}
