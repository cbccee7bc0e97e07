package dev.weir.broker.group.classic;

/** What the members agreed on in one rebalance. The protocol name is empty for a generation with no members. */
record GroupGeneration(int number, String protocolName) {
    static final GroupGeneration NONE = new GroupGeneration(0, "");

    GroupGeneration next(String nextProtocolName) {
        return new GroupGeneration(number + 1, nextProtocolName);
    }
}
