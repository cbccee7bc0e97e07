/**
 * One node's part in a cluster. One thread, the reconcile loop, compares the cluster with its layout a few times a second and
 * takes whatever step is due; nothing depends on its having seen an earlier state.
 */
@NullMarked
package dev.weir.cluster;

import org.jspecify.annotations.NullMarked;
