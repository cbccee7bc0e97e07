package dev.weir.bloblang.value;

import java.io.Serializable;

/** A place in the source, counted from 1. */
public record SourcePosition(int line, int column) implements Serializable {
    @Override
    public String toString() {
        return "line " + line + ", column " + column;
    }
}
