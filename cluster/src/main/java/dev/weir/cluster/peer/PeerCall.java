package dev.weir.cluster.peer;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one node may ask of another. The codes go over the wire, so they never change. */
public enum PeerCall {
    HELLO(2, Track.CONTROL),
    PING(3, Track.CONTROL),
    REPORT(4, Track.CONTROL),
    HEARTBEAT(10, Track.CONTROL),
    APPEND_ENTRIES(11, Track.JOURNAL),
    REQUEST_VOTE(12, Track.CONTROL),
    TIMEOUT_NOW(13, Track.CONTROL),
    INSTALL_SNAPSHOT(14, Track.BULK),
    READ_SNAPSHOT(15, Track.BULK),
    READ_SEGMENT(16, Track.BULK),
    FORWARD(20, Track.BULK),
    CHANGE_CLUSTER(21, Track.CONTROL),
    PRODUCER_ID(22, Track.CONTROL),
    METADATA_INDEX(23, Track.CONTROL),
    AWAIT_METADATA(24, Track.CONTROL),
    UPDATE_TOPICS(25, Track.BULK),
    PUT_ACCESS(26, Track.CONTROL),
    ENROL(30, Track.CONTROL),
    MARK(31, Track.CONTROL),
    GROUP_PROGRESS(40, Track.BULK),
    LAG(41, Track.BULK),
    LAG_MARK(42, Track.CONTROL),
    STATE_BUDGET(43, Track.CONTROL);

    private static final Map<Byte, PeerCall> BY_CODE =
            Stream.of(values()).collect(Collectors.toMap(call -> call.code, call -> call));

    final byte code;
    final Track track;

    PeerCall(int code, Track track) {
        this.code = (byte) code;
        this.track = track;
    }

    static @Nullable PeerCall of(byte code) {
        return BY_CODE.get(code);
    }
}
