package dev.weir.cluster.peer;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one node may ask of another. The codes go over the wire, so they never change. */
public enum PeerCall {
    HELLO(2, TrafficClass.CONTROL),
    PING(3, TrafficClass.CONTROL),
    REPORT(4, TrafficClass.CONTROL),
    HEARTBEAT(10, TrafficClass.CONTROL),
    APPEND_ENTRIES(11, TrafficClass.JOURNAL),
    REQUEST_VOTE(12, TrafficClass.CONTROL),
    TIMEOUT_NOW(13, TrafficClass.CONTROL),
    INSTALL_SNAPSHOT(14, TrafficClass.BULK),
    READ_SNAPSHOT(15, TrafficClass.BULK),
    READ_SEGMENT(16, TrafficClass.BULK),
    FORWARD(20, TrafficClass.BULK),
    CHANGE_CLUSTER(21, TrafficClass.CONTROL),
    PRODUCER_ID(22, TrafficClass.CONTROL),
    METADATA_INDEX(23, TrafficClass.CONTROL),
    AWAIT_METADATA(24, TrafficClass.CONTROL),
    UPDATE_TOPICS(25, TrafficClass.BULK),
    PUT_ACCESS(26, TrafficClass.CONTROL),
    ENROL(30, TrafficClass.CONTROL),
    MARK(31, TrafficClass.CONTROL),
    ABORT_TRANSACTION(32, TrafficClass.CONTROL),
    SHARE_ORDER(33, TrafficClass.BULK),
    GROUP_PROGRESS(40, TrafficClass.BULK),
    LAG(41, TrafficClass.BULK),
    LAG_MARK(42, TrafficClass.CONTROL),
    STATE_BUDGET(43, TrafficClass.CONTROL),
    READ_PARTITION(50, TrafficClass.BULK),
    COMPLETE_MOVE(51, TrafficClass.CONTROL),
    RETRY_MOVE(52, TrafficClass.CONTROL),
    PARTITION_LOADS(53, TrafficClass.BULK),
    IS_VACANT(54, TrafficClass.CONTROL),
    CANCEL_MOVE(55, TrafficClass.CONTROL),
    OFFER_READS(60, TrafficClass.CONTROL),
    READ_LEASE(61, TrafficClass.CONTROL),
    AWAIT_APPLIED(62, TrafficClass.CONTROL),

    RECOVER(70, TrafficClass.BULK),
    SURVEY(71, TrafficClass.CONTROL),
    BAR_DIRECTORIES(72, TrafficClass.CONTROL),
    FORCE_LANE(73, TrafficClass.CONTROL),
    UNFINISHED_TRANSACTIONS(74, TrafficClass.BULK),

    CREATE_SCHEMAS(90, TrafficClass.CONTROL),
    READ_SCHEMAS(91, TrafficClass.BULK),
    APPEND_SCHEMAS(92, TrafficClass.BULK);

    private static final Map<Byte, PeerCall> BY_CODE =
            Stream.of(values()).collect(Collectors.toMap(call -> call.code, call -> call));

    final byte code;
    final TrafficClass trafficClass;

    PeerCall(int code, TrafficClass trafficClass) {
        this.code = (byte) code;
        this.trafficClass = trafficClass;
    }

    static @Nullable PeerCall of(byte code) {
        return BY_CODE.get(code);
    }
}
