/** {@code weir serve}: gathers the settings, runs a node and waits for a signal. */
@NullMarked
package dev.weir.cli.serve;

import org.jspecify.annotations.NullMarked;
