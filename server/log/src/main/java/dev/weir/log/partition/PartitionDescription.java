package dev.weir.log.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;
import dev.weir.log.transaction.AbortedIndex;
import dev.weir.log.transaction.AbortedTransaction;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * All that another cluster needs to make a partition of the uploaded segments.
 *
 * @param topicsVersion its lane's, which tells the later of two topics of one name
 * @param epochs as a checkpoint has them
 * @param aborted those whose markers are uploaded
 * @param unfinished by rising first offset
 */
public record PartitionDescription(
        DescribedTopic topic,
        long topicsVersion,
        int leaderEpoch,
        long startOffset,
        List<Uploaded> segments,
        ByteBuffer epochs,
        List<AbortedTransaction> aborted,
        List<Unfinished> unfinished) {
    /** The term in the names of adopted objects, which is below any that their new lane will have. */
    private static final int ADOPTED_UPLOAD_TERM = 1;

    /**
     * One segment.
     *
     * @param checkpointed the segment as a checkpoint has it
     * @param agingSinceMillis its last append time, without the jumps of its lane's clock
     */
    public record Uploaded(ArchivedObject object, long endOffset, long agingSinceMillis, ByteBuffer checkpointed) {}

    /** The uploaded part of a transaction that is open, or whose abort marker is not uploaded. */
    public record Unfinished(long producerId, long firstOffset, long endOffset, long records) {
        /** The number of records is an estimate if the cut falls among those of other producers. */
        Unfinished cutAt(long offset) {
            return offset >= endOffset
                    ? this
                    : new Unfinished(
                            producerId,
                            firstOffset,
                            offset,
                            Math.max(
                                    1,
                                    Math.round((double) records / (endOffset - firstOffset) * (offset - firstOffset))));
        }
    }

    /** It is cheap to take, and changes whenever the description does. */
    public record Summary(DescribedTopic topic, long stay, long startOffset, long endOffset, int openTransactions) {
        public static Summary of(PartitionLog partition, DescribedTopic topic) {
            long end = partition.uploadedEndOffset();
            int[] open = {0};
            partition.transactions.forEachOpenBelow(end, (producerId, transaction) -> open[0]++);
            return new Summary(topic, partition.stay().number(), partition.startOffset(), end, open[0]);
        }

        public long fingerprint() {
            String text = List.of(
                            topic.name(),
                            topic.partitions(),
                            topic.settings(),
                            stay,
                            startOffset,
                            endOffset,
                            openTransactions)
                    .toString();
            return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getMostSignificantBits();
        }
    }

    public static PartitionDescription of(
            PartitionLog partition, DescribedTopic topic, long topicsVersion, int leaderEpoch, LaneTime time) {
        long end = partition.uploadedEndOffset();
        List<Uploaded> segments = new ArrayList<>();
        for (Segment segment : partition.segments()) {
            if (segment.isUploaded()) {
                ByteBuffer checkpointed = ByteBuffer.allocate(Segment.ENCODED_BYTES);
                segment.writeTo(checkpointed);
                segments.add(new Uploaded(
                        segment.object(),
                        segment.endOffset(),
                        time.agingSince(segment.lastAppendMillis()),
                        checkpointed.flip()));
            }
        }
        ByteBuffer epochs = ByteBuffer.allocate(partition.epochs.encodedBytes());
        partition.epochs.writeTo(epochs);

        List<AbortedTransaction> aborted = new ArrayList<>();
        List<Unfinished> unfinished = new ArrayList<>();
        for (AbortedTransaction each : partition.aborted().overlapping(partition.startOffset(), end)) {
            if (each.markerOffset() < end) {
                aborted.add(each);
            } else {
                unfinished.add(new Unfinished(each.producerId(), each.firstOffset(), each.endOffset(), each.records())
                        .cutAt(end));
            }
        }
        partition.transactions.forEachOpenBelow(
                end,
                (producerId, open) -> unfinished.add(
                        new Unfinished(producerId, open.firstOffset(), open.endOffset(), open.records()).cutAt(end)));
        unfinished.sort(Comparator.comparingLong(Unfinished::firstOffset));
        return new PartitionDescription(
                topic,
                topicsVersion,
                leaderEpoch,
                partition.startOffset(),
                segments,
                epochs.flip(),
                aborted,
                unfinished);
    }

    public long endOffset() {
        return segments.isEmpty()
                ? startOffset
                : segments.get(segments.size() - 1).endOffset();
    }

    /** As after a delete of this many segments. */
    public PartitionDescription withoutFirst(int count) {
        long start = count == 0 ? startOffset : segments.get(count - 1).endOffset();
        return new PartitionDescription(
                topic,
                topicsVersion,
                leaderEpoch,
                start,
                segments.subList(count, segments.size()),
                epochs,
                aborted,
                unfinished);
    }

    /**
     * Makes a new partition what this describes, and aborts the unfinished transactions in it.
     *
     * @return the object that each of its segments needs, by the object that it must be copied from
     */
    public Map<ArchivedObject, ArchivedObject> fill(PartitionLog partition, AppendStamp now) {
        Map<ArchivedObject, ArchivedObject> copies = new LinkedHashMap<>();
        partition.span(startOffset, endOffset());
        if (segments.isEmpty()) {
            return copies;
        }
        for (Uploaded uploaded : segments) {
            Segment segment = partition.store.restore(
                    partition.stay(), uploaded.checkpointed().duplicate());
            segment.keepOnlyAsObjectOf(ADOPTED_UPLOAD_TERM);
            segment.completeAsCopyOf(segment, uploaded.agingSinceMillis());
            partition.segments.add(segment);
            copies.put(uploaded.object(), segment.object());
        }
        partition.epochs.readFrom(epochs.duplicate());
        partition.epochs.cutAt(endOffset());
        partition.epochs.advanceStart(startOffset);
        partition.restoreAborted(AbortedIndex.of(aborted).withoutMarkersBelow(startOffset));
        abortUnfinished(partition, now);
        return copies;
    }

    /** Each needs a real marker, or a consumer would also drop what a later producer of the same id commits. */
    private void abortUnfinished(PartitionLog partition, AppendStamp now) {
        TransactionNumber number = TransactionNumber.NONE.next();
        unfinished.forEach(each -> partition.transactions.restoreOpen(
                each.producerId(),
                new PartitionTransactions.Open(number, each.firstOffset(), each.endOffset(), each.records())));
        for (Unfinished each : unfinished) {
            var marker = new TransactionMarker(
                    new ProducerIdentity(each.producerId(), (short) 0), number, TransactionDecision.ABORT, 0);
            partition.endTransaction(marker, marker.toBatch(now.laneMillis()), now);
            partition.producers.forget(each.producerId());
        }
    }
}
