package dev.weir.broker.net;

/** A request that cannot be answered in the protocol. Its connection is closed, as Kafka does. */
final class MalformedRequestException extends Exception {
    private static final long serialVersionUID = 1;

    MalformedRequestException(String finding) {
        super(finding);
    }
}
