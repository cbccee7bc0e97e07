package dev.weir.broker.group.classic;

/** What the members agreed on in one rebalance. The protocol name is empty for a generation with no members. */
record Generation(int number, String protocolName) {
    static final Generation NONE = new Generation(0, "");

    Generation next(String nextProtocolName) {
        return new Generation(number + 1, nextProtocolName);
    }
}
