/** Figures in the model and the text format of the Prometheus client. Metric and label names never change. */
@NullMarked
package dev.weir.console.metrics;

import org.jspecify.annotations.NullMarked;
