package dev.weir.cli.produce;

/** Why the current line cannot become a record. */
public final class BadLine extends Exception {
    private static final long serialVersionUID = 1L;

    BadLine(String reason) {
        super(reason);
    }
}
