package dev.weir.log.archive;

import dev.weir.log.LaneId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where closed segments go, for all the lanes of a node. Its methods block, and belong on the threads that it supplies,
 * so that a slow store holds up nothing else. They throw {@link StoreUnavailableException} when the store is at fault.
 */
public interface SegmentArchive extends AutoCloseable {
    /** Returns once the store has the object and has vouched for it. */
    void upload(ArchivedObject object, Content content, BooleanSupplier cancelled) throws IOException;

    /** Throws unless the object is there, at its full length. */
    void confirm(ArchivedObject object) throws IOException;

    /** Fills the buffer from the object's content, which is checked. */
    void read(ArchivedObject object, ByteBuffer into, long position) throws IOException;

    /** Says that the content from this position on will soon be read. Does not block. */
    void readAhead(ArchivedObject object, long position);

    List<ObjectName> list(LaneId lane) throws IOException;

    /** An object that is already gone is no failure. */
    void delete(LaneId lane, List<ObjectName> names) throws IOException;

    List<DescriptionName> listDescriptions(LaneId lane) throws IOException;

    void putDescription(LaneId lane, DescriptionName name, byte[] content) throws IOException;

    /** One that is already gone is no failure. */
    void deleteDescriptions(LaneId lane, List<DescriptionName> names) throws IOException;

    /** Discards what unfinished uploads have left: those of earlier terms, and those of this one that have failed. */
    void abandonUploads(LaneId lane, int term) throws IOException;

    /** Says whether a lane has objects, so that a store without any is not taken for a new one. Does not block. */
    void expectObjects(LaneId lane, boolean any);

    /** Throws {@link ForeignStoreException} if the store is not this node's, whatever its lanes know. */
    Marking readMark(LaneId lane) throws IOException;

    void writeMark(LaneId lane, StoreMark mark) throws IOException;

    /** Tells the operator why the store is not a lane's to change, or with null that it is. Does not block. */
    void noteForeign(LaneId lane, @Nullable String reason);

    /** How long an object that its lane does not know is left alone. */
    long orphanAgeMillis();

    Executor uploadThreads();

    Executor readThreads();

    /** For calls that carry no records. */
    Executor maintenanceThreads();

    @Override
    void close();

    /**
     * What the store says of a lane's owner.
     *
     * @param takenOver whether an operator has given the store to this cluster, whatever is in it */
    record Marking(@Nullable StoreMark latest, boolean takenOver) {}

    /** What is uploaded. */
    interface Content {
        /** Fills the buffer. */
        void read(ByteBuffer into, long position) throws IOException;
    }
}
