package dev.weir.broker.transaction.state;

import dev.weir.broker.stored.CoordinatorRecordTypes;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionNumber;
import java.util.LinkedHashSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored form of transactional ids, as docs/internals/metadata-format.md describes it. */
public final class TransactionRecords {
    private static final byte VERSION = 0;

    private TransactionRecords() {}

    /** Removes the record if there is no state. */
    public static TableChange set(String transactionalId, @Nullable TransactionMetadata state) {
        byte[] key = FieldWriter.key(CoordinatorRecordTypes.TRANSACTIONAL_ID)
                .string(transactionalId)
                .toBytes();
        if (state == null) {
            return TableChange.remove(key);
        }
        FieldWriter out = FieldWriter.value(VERSION);
        write(out, state.producer());
        write(out, state.previous());
        out.int32(state.timeoutMillis()).int8(state.phase().code);
        out.int64(state.number().value()).int64(state.startMillis());
        write(out, state.participants());
        out.list(Stream.ofNullable(state.ending()).toList(), TransactionRecords::writeEnding);
        return TableChange.put(key, out.int64(state.updatedMillis()).toBytes());
    }

    /** Passes over the records of groups. Throws {@link UnreadableRecordException} for one of its own that is bad. */
    public static void read(byte[] keyBytes, byte[] value, BiConsumer<String, TransactionMetadata> visitor) {
        FieldReader key = FieldReader.key("coordinator", keyBytes);
        if (key.int8() == CoordinatorRecordTypes.TRANSACTIONAL_ID) {
            FieldReader in = FieldReader.value("transactional id", value, VERSION);
            TransactionMetadata state = new TransactionMetadata(
                    readProducer(in),
                    readProducer(in),
                    in.int32(),
                    in.oneOf("phase", TransactionPhase.values(), phase -> phase.code),
                    new TransactionNumber(in.int64()),
                    in.int64(),
                    readParticipants(in),
                    in.list(TransactionRecords::readEnding).stream().findFirst().orElse(null),
                    in.int64());
            visitor.accept(key.string(), state);
        }
    }

    private static void writeEnding(FieldWriter out, EndingTransaction ending) {
        write(out, ending.producer());
        out.int64(ending.number().value()).int8(ending.decision().code());
        write(out, ending.participants());
    }

    private static EndingTransaction readEnding(FieldReader in) {
        return new EndingTransaction(
                readProducer(in),
                new TransactionNumber(in.int64()),
                TransactionDecision.of(in.bool()),
                readParticipants(in));
    }

    private static void write(FieldWriter out, ProducerIdentity producer) {
        out.int64(producer.id()).int16(producer.epoch());
    }

    private static ProducerIdentity readProducer(FieldReader in) {
        return new ProducerIdentity(in.int64(), in.int16());
    }

    private static void write(FieldWriter out, TransactionParticipants participants) {
        out.list(participants.partitions(), FieldWriter::partition).list(participants.groups(), FieldWriter::string);
    }

    private static TransactionParticipants readParticipants(FieldReader in) {
        return new TransactionParticipants(
                new LinkedHashSet<>(in.list(FieldReader::partition)),
                new LinkedHashSet<>(in.list(FieldReader::string)));
    }
}
