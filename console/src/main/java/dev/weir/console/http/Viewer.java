package dev.weir.console.http;

import dev.weir.lag.LagReport;
import java.util.function.UnaryOperator;

/**
 * What one caller may see.
 *
 * @param seesNode whether that includes the figures of the broker and its pipelines
 */
public record Viewer(UnaryOperator<LagReport> visiblePartOf, boolean seesNode) {
    static final Viewer OF_EVERYTHING = new Viewer(UnaryOperator.identity(), true);
}
