package dev.weir.log.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.FileKind;
import dev.weir.log.disk.SealedFile;
import dev.weir.log.partition.PartitionDescription.Unfinished;
import dev.weir.log.partition.PartitionDescription.Uploaded;
import dev.weir.log.transaction.AbortedTransaction;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stored form of a {@link PartitionDescription}, as docs/internals/storage-format.md has it. */
public final class DescriptionFormat {
    private DescriptionFormat() {}

    public static byte[] encode(PartitionDescription description) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.write(bytesOf(FileKind.DESCRIPTION.header()));
        write(out, description.topic().name());
        out.writeInt(description.topic().partitions());
        out.writeInt(description.topic().settings().size());
        for (Map.Entry<String, String> setting : description.topic().settings().entrySet()) {
            write(out, setting.getKey());
            write(out, setting.getValue());
        }
        out.writeLong(description.topicsVersion());
        out.writeInt(description.leaderEpoch());
        out.writeLong(description.startOffset());
        out.writeInt(description.segments().size());
        for (Uploaded segment : description.segments()) {
            write(out, segment.object().name().segment());
            out.writeInt(segment.object().name().term());
            write(
                    out,
                    segment.object().contentBytes(),
                    segment.object().contentHash(),
                    segment.endOffset(),
                    segment.agingSinceMillis());
            write(out, segment.checkpointed());
        }
        write(out, description.epochs());
        out.writeInt(description.aborted().size());
        for (AbortedTransaction aborted : description.aborted()) {
            out.writeLong(aborted.markerOffset());
            out.write(aborted.encode());
        }
        out.writeInt(description.unfinished().size());
        for (Unfinished each : description.unfinished()) {
            write(out, each.producerId(), each.firstOffset(), each.endOffset(), each.records());
        }
        out.writeInt(Checksums.of(ByteBuffer.wrap(bytes.toByteArray()), 0, bytes.size()));
        return bytes.toByteArray();
    }

    private static void write(DataOutputStream out, long... numbers) throws IOException {
        for (long number : numbers) {
            out.writeLong(number);
        }
    }

    private static void write(DataOutputStream out, String text) throws IOException {
        write(out, UTF_8.encode(text));
    }

    private static void write(DataOutputStream out, ByteBuffer bytes) throws IOException {
        out.writeInt(bytes.remaining());
        out.write(bytesOf(bytes));
    }

    private static byte[] bytesOf(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }

    /** The lane is the one in whose folder it was, and the key is for messages. */
    public static PartitionDescription decode(byte[] content, LaneId lane, String key) throws IOException {
        ByteBuffer in = SealedFile.bodyOf(ByteBuffer.wrap(content), Path.of(key), FileKind.DESCRIPTION);
        var topic = new DescribedTopic(
                readString(in),
                in.getInt(),
                readList(in, () -> Map.entry(readString(in), readString(in))).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        return new PartitionDescription(
                topic,
                in.getLong(),
                in.getInt(),
                in.getLong(),
                readList(
                        in,
                        () -> new Uploaded(
                                new ArchivedObject(
                                        lane, new ObjectName(readString(in), in.getInt()), in.getLong(), in.getLong()),
                                in.getLong(),
                                in.getLong(),
                                readBytes(in))),
                readBytes(in),
                readList(in, () -> AbortedTransaction.decode(in.getLong(), in)),
                readList(in, () -> new Unfinished(in.getLong(), in.getLong(), in.getLong(), in.getLong())));
    }

    private static <T> List<T> readList(ByteBuffer in, Supplier<T> element) {
        return Stream.generate(element).limit(in.getInt()).toList();
    }

    private static String readString(ByteBuffer in) {
        return UTF_8.decode(readBytes(in)).toString();
    }

    private static ByteBuffer readBytes(ByteBuffer in) {
        int length = in.getInt();
        ByteBuffer bytes = in.slice(in.position(), length);
        in.position(in.position() + length);
        return bytes;
    }
}
