package dev.weir.broker.stored;

/** The first byte of each key in a coordinator lane's table, which groups and transactions share. */
public final class CoordinatorRecordTypes {
    public static final byte MEMBERSHIP = 16;
    public static final byte OFFSET = 17;
    public static final byte PENDING_OFFSET = 18;
    public static final byte TRANSACTIONAL_ID = 19;
    public static final byte CONSUMER_GROUP = 20;
    public static final byte CONSUMER_MEMBER = 21;
    public static final byte STREAMS_GROUP = 24;
    public static final byte STREAMS_TOPOLOGY = 25;
    public static final byte STREAMS_MEMBER = 26;
    public static final byte SHARE_GROUP = 32;
    public static final byte SHARE_MEMBER = 33;
    public static final byte SHARE_TOPIC = 34;

    private CoordinatorRecordTypes() {}
}
