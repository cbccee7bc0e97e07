/** What the nodes tell each other of themselves, and the picture of the cluster that follows. Safe to use from any thread. */
@NullMarked
package dev.weir.cluster.view;

import org.jspecify.annotations.NullMarked;
