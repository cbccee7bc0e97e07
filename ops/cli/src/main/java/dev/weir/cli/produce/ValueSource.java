package dev.weir.cli.produce;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The values of the records to write, each from a place in the input. */
interface ValueSource {
    /** Null at the end of the input. */
    byte @Nullable [] next() throws IOException, BadLine;

    /** The number, from 1, of the line at which the value last returned or refused begins. */
    long lineNumber();
}
