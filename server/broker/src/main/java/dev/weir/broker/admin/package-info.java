/** The handlers that describe and change the cluster, its topics and their settings. */
@NullMarked
package dev.weir.broker.admin;

import org.jspecify.annotations.NullMarked;
