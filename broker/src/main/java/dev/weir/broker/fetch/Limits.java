package dev.weir.broker.fetch;

/** A worker returns once it has {@code minBytes}, and reads no more than {@code maxBytes}. */
record Limits(int minBytes, int maxBytes) {
    static final int AT_ONCE = 0;
}
